#include "base/scratch.h"

#include <cstdlib>

#include "base/platform.h"

namespace regreen {
namespace {

constexpr std::string_view kPrefix = "regreen-scratch-";
constexpr std::string_view kRandomPart = "XXXXXX";

// Whether the path has the name and mode that create() gives a folder.
bool is_scratch(const fs::path& path) {
  const std::string name = path.filename();
  if (!name.starts_with(kPrefix) || name.size() != kPrefix.size() + kRandomPart.size()) return false;
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  return fs::is_directory(status) && (status.permissions() & fs::perms::all) == fs::perms::owner_all;
}

std::string marker_of(const fs::path& folder) {
  return "REGREEN_SCRATCH_" + folder.filename().string().substr(kPrefix.size());
}

}  // namespace

Result<Scratch> Scratch::create() {
  if (temporary_folder().empty()) return fail(ErrorKind::environment, "TMPDIR is not a usable folder");
  while (true) {
    std::string name = (temporary_folder() / kPrefix).string().append(kRandomPart);
    if (mkdtemp(name.data()) == nullptr) return system_failure("create", name);
    Result<Descriptor> in_use = lock(name, Sharing::exclusive);
    // Another process's sweep() may have removed the folder before it was locked.
    if (is_folder(name)) return Scratch(name, TRY(std::move(in_use)));
  }
}

void Scratch::sweep() {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(temporary_folder(), ignored)) {
    const fs::path& path = entry.path();
    if (!is_scratch(path)) continue;
    const Descriptor abandoned = lock_if_free(path, Sharing::exclusive);
    if (!abandoned) continue;
    platform::kill_marked_processes(marker_of(path));
    remove_tree(path);
  }
}

std::string Scratch::marker() const { return marker_of(path_); }

Scratch::~Scratch() {
  if (in_use_) remove_tree(path_);
}

}  // namespace regreen
