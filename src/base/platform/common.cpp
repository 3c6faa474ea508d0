// The operations that are the same on every system, apart from a few names.

#include <fcntl.h>
#include <sys/stat.h>

#include "base/platform.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace regreen::platform {

void detach_child(posix_spawnattr_t& attributes, posix_spawn_file_actions_t& actions, const fs::path& folder) {
  short flags = 0;
  posix_spawnattr_getflags(&attributes, &flags);
  posix_spawnattr_setflags(&attributes, static_cast<short>(flags | POSIX_SPAWN_SETSID));
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
}

std::chrono::nanoseconds time_written(const fs::path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return {};
  const auto since_epoch = [](const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  return std::min(since_epoch(status.st_mtim), since_epoch(status.st_ctim));
}

Result<> make_whiteout(const fs::path& path) {
  if (mknod(path.c_str(), S_IFCHR, 0) != 0) return system_failure("hide", path);
  return {};
}

Result<> clone_file(const fs::path& from, const fs::path& to) {
  const Descriptor source(open(from.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!source || fstat(source.get(), &status) != 0) return system_failure("read", from);
  const Descriptor copy(open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!copy) return system_failure("write", to);
  if (!copy_bytes(source, copy)) return system_failure("write", to);
  if (fchmod(copy.get(), status.st_mode) != 0) return system_failure("write", to);
  return {};
}

}  // namespace regreen::platform
