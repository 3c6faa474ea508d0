// For macOS and other systems with only POSIX: no write protection, no list of mounts, and no change notifications.

#include <fcntl.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "base/platform.h"
#include "base/text.h"

namespace regreen::platform {
namespace {

// A line for each process: its id, its command line and its environment.
std::string list_processes() {
  std::unique_lock spawning = lock_spawning();
  FILE* listing = popen("ps axeww -o pid= -o command= 2>/dev/null", "r");
  if (listing == nullptr) return "";
  fcntl(fileno(listing), F_SETFD, FD_CLOEXEC);
  spawning.unlock();
  std::string text;
  std::array<char, 64 << 10> buffer;
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), listing))
    text.append(buffer.data(), count);
  pclose(listing);
  return text;
}

}  // namespace

std::unique_lock<std::mutex> lock_spawning() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return system_failure("create", "a pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

void kill_marked_processes(std::string_view variable) {
  // A process may fork during the scan, so scan again until no marked process is left.
  constexpr int kMaxPasses = 20;
  const std::string setting = fmt::format(" {}=", variable);
  bool found = true;
  for (int pass = 0; found && pass < kMaxPasses; ++pass) {
    found = false;
    const std::string listing = list_processes();
    for (const auto line : lines_of(listing)) {
      const pid_t id = contains(line, setting) ? std::atoi(std::string(line).c_str()) : 0;
      if (id > 0) found |= kill(id, SIGKILL) == 0;
    }
  }
}

bool copy_bytes(const Descriptor& from, const Descriptor& to) {
  std::array<char, 64 << 10> buffer;
  while (const ssize_t count = read(from.get(), buffer.data(), buffer.size())) {
    if (count < 0) return false;
    for (ssize_t done = 0; done < count;) {
      const ssize_t written = write(to.get(), buffer.data() + done, count - done);
      if (written < 0) return false;
      done += written;
    }
  }
  return true;
}

std::vector<fs::path> mount_points_below(const fs::path& /*folder*/) { return {}; }

WriteProtection write_protection() { return WriteProtection::none; }

Result<Descriptor> make_access_rules(const std::vector<fs::path>& /*writable*/,
                                     const std::vector<fs::path>& /*readable*/) {
  return fail(ErrorKind::environment, "this system cannot restrict what a process writes");
}

Result<pid_t> start_restricted(const Descriptor& /*rules*/, const std::function<Result<pid_t>()>& /*start*/) {
  return fail(ErrorKind::environment, "this system cannot restrict what a process writes");
}

FolderWatcher::FolderWatcher() = default;

void FolderWatcher::watch(const fs::path& /*folder*/, const fs::path& /*name*/) {}

bool FolderWatcher::collect(std::set<fs::path>& /*changed*/) { return false; }

}  // namespace regreen::platform
