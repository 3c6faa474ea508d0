#pragma once

// What differs from system to system. platform/linux*.cpp or platform/posix.cpp is built, beside platform/common.cpp.

#include <spawn.h>

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace regreen::platform {

struct Pipe {
  Descriptor read;
  Descriptor write;
};

// Held from making pipes until the child has started, where another thread's child could otherwise inherit them.
std::unique_lock<std::mutex> lock_spawning();

// No child inherits either end.
Result<Pipe> make_pipe();

// Has the child start in `folder`, in a session of its own, which leaves it no terminal to wait on.
void detach_child(posix_spawnattr_t& attributes, posix_spawn_file_actions_t& actions, const fs::path& folder);

// Kills the processes that carry `variable` in their environment, which finds those that left their process group.
void kill_marked_processes(std::string_view variable);

// When a file's bytes were last written, at the latest: a date that was set ahead does not count. Zero without a file.
std::chrono::nanoseconds time_written(const fs::path& path);

// Shares the blocks where the file system can. A failure leaves its cause in errno.
bool copy_bytes(const Descriptor& from, const Descriptor& to);

// Copies a file with its mode.
Result<> clone_file(const fs::path& from, const fs::path& to);

// Puts into an overlay's upper layer the mark that hides the file of that name below it.
Result<> make_whiteout(const fs::path& path);

// The folders and files below `folder` on which something is mounted.
std::vector<fs::path> mount_points_below(const fs::path& folder);

// Which writes the kernel can refuse to a process without privilege.
enum class WriteProtection { none, all_but_truncation, all };
WriteProtection write_protection();

// Rules for start_restricted(): write only below `writable`, and read files only below those and `readable`.
Result<Descriptor> make_access_rules(const std::vector<fs::path>& writable, const std::vector<fs::path>& readable);

// Calls `start` so that the processes which it starts, and only those, are bound by `rules`.
Result<pid_t> start_restricted(const Descriptor& rules, const std::function<Result<pid_t>()>& start);

// Reports which entries of some folders have changed, so that no walk is needed to find them.
class FolderWatcher {
 public:
  FolderWatcher();

  // Changes in `folder` itself, not below it, are reported as `name`/ENTRY.
  void watch(const fs::path& folder, const fs::path& name);

  // Adds the changes since the last call to `changed`. Returns false if some may have been missed.
  bool collect(std::set<fs::path>& changed);

 private:
  Descriptor events_;
  std::map<int, fs::path> names_;
};

}  // namespace regreen::platform
