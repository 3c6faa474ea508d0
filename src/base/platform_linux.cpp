#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <fstream>

#include "base/platform.h"

namespace regreen::platform {
namespace {

bool carries(const fs::path& process, std::string_view variable) {
  std::ifstream environment(process / "environ");
  for (std::string entry; std::getline(environment, entry, '\0');) {
    if (std::string_view(entry).substr(0, entry.find('=')) == variable) return true;
  }
  return false;
}

}  // namespace

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return system_failure("create", "a pipe");
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

void detach_child(posix_spawnattr_t& attributes, posix_spawn_file_actions_t& actions, const fs::path& folder) {
  short flags = 0;
  posix_spawnattr_getflags(&attributes, &flags);
  posix_spawnattr_setflags(&attributes, static_cast<short>(flags | POSIX_SPAWN_SETSID));
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
}

void kill_marked_processes(std::string_view variable) {
  // One may fork while the list is read, so read it again until it is clear.
  constexpr int kMostPasses = 20;
  bool found = true;
  for (int pass = 0; found && pass < kMostPasses; ++pass) {
    found = false;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
      const std::string name = entry.path().filename();
      pid_t id = 0;
      std::from_chars(name.data(), name.data() + name.size(), id);
      if (id > 0 && carries(entry.path(), variable)) found |= kill(id, SIGKILL) == 0;
    }
  }
}

std::chrono::nanoseconds time_written(const fs::path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return {};
  const auto since_epoch = [](const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  return std::min(since_epoch(status.st_mtim), since_epoch(status.st_ctim));
}

Result<> clone_file(const fs::path& from, const fs::path& to) {
  const Descriptor source(open(from.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!source || fstat(source.get(), &status) != 0) return system_failure("read", from);
  const Descriptor copy(open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!copy) return system_failure("write", to);
  if (ioctl(copy.get(), FICLONE, source.get()) != 0) {
    std::error_code error;
    fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
    if (error) return fail(Fault::environment, "cannot copy {}: {}", from.string(), error.message());
  }
  if (fchmod(copy.get(), status.st_mode) != 0) return system_failure("write", to);
  return {};
}

Result<> make_whiteout(const fs::path& path) {
  if (mknod(path.c_str(), S_IFCHR, 0) != 0) return system_failure("hide", path);
  return {};
}

}  // namespace regreen::platform
