#pragma once

#include <map>
#include <mutex>
#include <set>

#include "journal/events.h"
#include "workspace/project.h"

namespace regreen {

// The saved patches of a run's changes that did not land. Several tasks may make the same edit to a file, and `git
// apply` refuses an edit that is already made. So a patch leaves out what has landed. Threads may share this object.
class PatchFiles {
 public:
  PatchFiles(const Project& project, const std::string& run)
      : project_(project), folder_(project.state_folder() / "runs" / run) {}

  // Takes the edits of a landed change out of every patch, and takes earlier landed edits out of `ended.diff`.
  Result<> note_landing(TaskEnded& ended);

  // Writes the task's patch and sets `ended.patch`. The changes that `would_land` in a dry run are meant to be applied
  // together, so only the first of their patches holds an edit that they share.
  Result<> save(const std::string& target, TaskEnded& ended, bool would_land);

 private:
  std::string without_landed(const std::string& diff) const;

  const Project& project_;
  fs::path folder_;
  std::mutex mutex_;
  std::set<std::uint64_t> landed_;                   // a hash of each file's diff
  std::map<std::uint64_t, std::string> carried_by_;  // by such a hash, the target whose patch holds that diff
  std::map<fs::path, std::string> saved_;
};

}  // namespace regreen
