#pragma once

#include <memory>

#include "propose/conversation.h"
#include "workspace/workspace.h"

namespace regreen {

// A recipe at work on one task.
class Job {
 public:
  virtual ~Job() = default;

  // The verdict on no change at all. It fails where the task is not worth a request.
  virtual Result<Verdict> prepare() = 0;

  virtual Result<Verdict> judge(const ChangeSet& change) = 0;

  // For after prepare().
  virtual Briefing briefing() const = 0;
};

struct Task {
  std::string target;  // as the user knows it
  std::function<std::unique_ptr<Job>(Workspace&, const Emit&)> start;
};

}  // namespace regreen
