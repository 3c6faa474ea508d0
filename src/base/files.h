#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "base/result.h"

namespace regreen {

namespace fs = std::filesystem;

// A file's bytes, or nothing where there is no file.
using Content = std::optional<std::string>;

// Refuses a file too large to hold in memory, which no source or settings file is.
Result<Content> read_if_present(const fs::path& path);
Result<std::string> read_file(const fs::path& path);

// Makes the folders above `path` too.
Result<> write_file(const fs::path& path, std::string_view bytes);

// Whether a file must outlast a loss of power, which takes a wait for the disk.
enum class Durability { lasting, scratch };

using Mode = std::optional<fs::perms>;

// Nothing where there is no file.
Mode mode_of(const fs::path& path);

// Whatever fails, `path` holds all of the old content or all of the new. The file keeps its owner, and its mode
// unless another is given.
Result<> replace_file(const fs::path& path, const Content& content, Durability durability = Durability::lasting,
                      Mode mode = {});

Result<> make_folders(const fs::path& path);

// Removes what it can, including folders that have been made unreadable.
void remove_tree(const fs::path& path);

// Questions to which any error answers no.
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);

// With links followed. Empty where there is no such file.
fs::path canonical_path(const fs::path& path);

// Whether `path` is `folder` or lies below it, going by the names alone.
bool is_within(const fs::path& path, const fs::path& folder);

// Empty if TMPDIR names no folder.
fs::path temporary_folder();

// The cause and the remedy, for a message.
std::string temporary_folder_is_full();

// An error for the failed system call that left its cause in errno.
tl::unexpected<Error> system_failure(std::string_view action, const fs::path& path);

enum class Sharing { shared, exclusive };

// An advisory lock on a file or folder, held until the descriptor closes or the process dies.
Result<Descriptor> lock(const fs::path& path, Sharing sharing);
Descriptor lock_if_free(const fs::path& path, Sharing sharing);

}  // namespace regreen
