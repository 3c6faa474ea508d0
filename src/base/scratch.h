#pragma once

#include "base/files.h"

namespace regreen {

// A private folder in the system's temporary folder, removed when this object is destroyed.
class Scratch {
 public:
  static Result<Scratch> create();

  // Removes the scratch folders left by killed regreen processes, and kills the processes that still have those
  // folders' markers.
  static void sweep();

  Scratch(Scratch&&) noexcept = default;
  ~Scratch();

  const fs::path& path() const { return path_; }

  // The name of an environment variable to set for commands, so that sweep() can find any that outlive this process.
  std::string marker() const;

 private:
  Scratch(fs::path path, Descriptor in_use) : path_(std::move(path)), in_use_(std::move(in_use)) {}

  fs::path path_;
  Descriptor in_use_;
};

}  // namespace regreen
