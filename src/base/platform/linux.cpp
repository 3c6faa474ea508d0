#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <mntent.h>
#include <sys/inotify.h>
#include <sys/sendfile.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <fstream>

#include "base/platform.h"

namespace regreen::platform {
namespace {

bool has_variable(const fs::path& process, std::string_view variable) {
  std::ifstream environment(process / "environ");
  for (std::string entry; std::getline(environment, entry, '\0');) {
    if (std::string_view(entry).substr(0, entry.find('=')) == variable) return true;
  }
  return false;
}

}  // namespace

std::unique_lock<std::mutex> lock_spawning() { return {}; }

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return system_failure("create", "a pipe");
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

void kill_marked_processes(std::string_view variable) {
  // A process may fork during the scan, so scan again until no marked process is left.
  constexpr int kMaxPasses = 20;
  bool found = true;
  for (int pass = 0; found && pass < kMaxPasses; ++pass) {
    found = false;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
      const std::string name = entry.path().filename();
      pid_t id = 0;
      std::from_chars(name.data(), name.data() + name.size(), id);
      if (id > 0 && has_variable(entry.path(), variable)) found |= kill(id, SIGKILL) == 0;
    }
  }
}

bool copy_bytes(const Descriptor& from, const Descriptor& to) {
  if (ioctl(to.get(), FICLONE, from.get()) == 0) return true;
  // std::filesystem::copy_file would report a full disk as an input/output error.
  while (const ssize_t count = sendfile(to.get(), from.get(), nullptr, 1 << 30)) {
    if (count < 0) return false;
  }
  return true;
}

std::vector<fs::path> mount_points_below(const fs::path& folder) {
  std::vector<fs::path> points;
  FILE* table = setmntent("/proc/self/mounts", "re");
  if (table == nullptr) return points;
  std::vector<char> line(64 << 10);
  for (mntent entry{}; getmntent_r(table, &entry, line.data(), static_cast<int>(line.size())) != nullptr;) {
    if (entry.mnt_dir != folder && is_within(entry.mnt_dir, folder)) points.emplace_back(entry.mnt_dir);
  }
  endmntent(table);
  return points;
}

FolderWatcher::FolderWatcher() : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

void FolderWatcher::watch(const fs::path& folder, const fs::path& name) {
  constexpr std::uint32_t kChanges = IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE;
  if (!events_) return;
  const int id = inotify_add_watch(events_.get(), folder.c_str(), kChanges | IN_ONLYDIR | IN_DONT_FOLLOW);
  if (id >= 0) names_[id] = name;
  // The user's inotify quota is used up. Release every watch, so that their other programs keep working.
  if (id < 0 && (errno == ENOSPC || errno == ENOMEM)) events_.close();
}

bool FolderWatcher::collect(std::set<fs::path>& changed) {
  bool is_complete = static_cast<bool>(events_);
  std::array<char, 64 << 10> buffer;
  for (ssize_t size = 0; (size = read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      inotify_event event;
      std::memcpy(&event, at, sizeof event);
      if ((event.mask & IN_Q_OVERFLOW) != 0) is_complete = false;
      if (event.len > 0 && names_.contains(event.wd)) changed.insert(names_[event.wd] / (at + sizeof event));
      if ((event.mask & IN_IGNORED) != 0) names_.erase(event.wd);
      at += sizeof event + event.len;
    }
  }
  return is_complete;
}

}  // namespace regreen::platform
