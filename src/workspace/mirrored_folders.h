#pragma once

#include "base/process.h"
#include "workspace/project.h"

namespace regreen {

// The folders that a copied project needs outside itself: its ancestors, a home folder and a temporary folder. Commands
// can add files to these folders, and reach the user's own files there through links.
class MirroredFolders {
 public:
  // `copied` are the folders that get a copy at mirror_path() instead of a link.
  static Result<MirroredFolders> create(const Project& project, const fs::path& scratch,
                                        const std::vector<fs::path>& copied, const Strings& exposed_paths);

  const fs::path& top() const { return top_; }

  // The path in the copy that corresponds to an absolute path.
  fs::path mirror_path(const fs::path& path) const { return top_ / path.relative_path(); }

  // Variables that redirect the home folder, tool caches and the temporary folder into the scratch folder.
  const Environment& environment() const { return environment_; }

 private:
  fs::path top_;
  Environment environment_;
};

}  // namespace regreen
