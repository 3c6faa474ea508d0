#pragma once

#include "base/files.h"

namespace regreen {

// A private folder in the system's temporary folder, removed with its owner.
class Scratch {
 public:
  static Result<Scratch> create();

  // Removes the folders of processes that were killed before they could, and ends what still carries their markers.
  static void sweep();

  Scratch(Scratch&&) noexcept = default;
  ~Scratch();

  const fs::path& path() const { return path_; }

  // The name of a variable for the environment of commands, by which those that outlive this process are found.
  std::string marker() const;

 private:
  Scratch(fs::path path, Descriptor in_use) : path_(std::move(path)), in_use_(std::move(in_use)) {}

  fs::path path_;
  Descriptor in_use_;
};

}  // namespace regreen
