#pragma once

#include "base/process.h"
#include "workspace/project.h"

namespace regreen {

// What lies around a copy: the folders above it, a home folder and a temporary folder. Commands can add files to
// these, and find the user's own files there through links.
class Surroundings {
 public:
  // `copied` are the folders that get a copy at place_of() instead of a link.
  static Result<Surroundings> create(const Project& project, const fs::path& scratch,
                                     const std::vector<fs::path>& copied, const Strings& exposed_paths);

  const fs::path& top() const { return top_; }

  // Where the counterpart of an absolute path lies.
  fs::path place_of(const fs::path& path) const { return top_ / path.relative_path(); }

  // Sends what tools write under home, to their caches and to the temporary folder here.
  const Environment& environment() const { return environment_; }

 private:
  fs::path top_;
  Environment environment_;
};

}  // namespace regreen
