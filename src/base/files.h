#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "base/result.h"

namespace regreen {

namespace fs = std::filesystem;

// A file's bytes, or nullopt if the file does not exist.
using Content = std::optional<std::string>;

// Fails for a file over 16 MB, which is more than any source or settings file needs.
Result<Content> read_if_present(const fs::path& path);
Result<std::string> read_file(const fs::path& path);

// Also creates the parent folders.
Result<> write_file(const fs::path& path, std::string_view bytes);

// Whether a file must survive a power failure, which needs an fsync.
enum class Durability { durable, scratch };

using Mode = std::optional<fs::perms>;

// Returns nullopt if the file does not exist.
Mode mode_of(const fs::path& path);

// Atomic: after any failure, `path` has either the old content or the new. The file keeps its owner, and keeps its mode
// unless `mode` is given.
Result<> replace_file(const fs::path& path, const Content& content, Durability durability = Durability::durable,
                      Mode mode = {});

Result<> make_folders(const fs::path& path);

// Removes as much as possible, including folders that have been made unreadable.
void remove_tree(const fs::path& path);

// Both return false on any error.
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);

// Follows links. Empty if the file does not exist.
fs::path canonical_path(const fs::path& path);

// Whether `path` is `folder` or is inside that folder. The comparison is lexical.
bool is_within(const fs::path& path, const fs::path& folder);

// Empty if TMPDIR names no folder.
fs::path temporary_folder();

// The error message for a full temporary folder, with advice.
std::string temporary_folder_is_full();

// The error for a failed system call, built from errno.
tl::unexpected<Error> system_failure(std::string_view action, const fs::path& path);

enum class Sharing { shared, exclusive };

// An advisory lock on a file or folder, held until the descriptor closes or the process dies.
Result<Descriptor> lock(const fs::path& path, Sharing sharing);
Descriptor lock_if_free(const fs::path& path, Sharing sharing);

}  // namespace regreen
