#pragma once

// Everything that POSIX does not offer. Another system needs its own platform_NAME.cpp and nothing else.

#include <spawn.h>

#include <chrono>
#include <string_view>

#include "base/files.h"

namespace regreen::platform {

struct Pipe {
  Descriptor read;
  Descriptor write;
};

// No child inherits either end, even one that another thread starts meanwhile.
Result<Pipe> make_pipe();

// Has the child start in `folder`, in a session of its own, which leaves it no terminal to wait on.
void detach_child(posix_spawnattr_t& attributes, posix_spawn_file_actions_t& actions, const fs::path& folder);

// Kills the processes that carry `variable` in their environment, which finds those that left their process group.
void kill_marked_processes(std::string_view variable);

// When a file's bytes were last written, at the latest: a date that was set ahead does not count. Zero without a file.
std::chrono::nanoseconds time_written(const fs::path& path);

// Copies a file with its mode, sharing its blocks where the file system can.
Result<> clone_file(const fs::path& from, const fs::path& to);

// Puts into an overlay's upper layer the mark that hides the file of that name below it.
Result<> make_whiteout(const fs::path& path);

}  // namespace regreen::platform
