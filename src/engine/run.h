#pragma once

#include <functional>

#include "engine/harvest.h"
#include "engine/queue.h"

namespace regreen {

// One task's fault must not hold the rest, and no exception may leave a thread.
template <class Work>
auto caught(Work work) -> decltype(work()) try {
  return work();
} catch (const std::range_error& over_a_limit) {
  return fail(Fault::environment, "{}", over_a_limit.what());
} catch (const std::exception& error) {
  return fail(Fault::environment, "internal error: {}", error.what());
}

// One command's work, from its tasks to events in the journal and changes in the user's tree.
class Run {
 public:
  // It hears of one event at a time.
  using Listener = std::function<void(const Entry&)>;

  Run(Project project, Journal& journal, std::string id, const Recipe& recipe, RunOptions options, Listener listener);

  // A task's failure is its status. This fails only for bad input, an interrupt, or a journal that cannot be written.
  Result<> carry_out(const Pasts& pasts);

  Emit emitter(const std::string& target);

 private:
  Result<> set_up_desks();
  Result<> enqueue(const Pasts& pasts);
  Result<> put_in_order(std::vector<Assignment>& assignments);
  Result<std::vector<Assignment>> take_up(const Task& task, Kept kept);
  Result<std::vector<Assignment>> work_on(const Assignment& assignment, Desk& desk);
  void work(Desk& desk);

  Project project_;
  Journal& journal_;
  std::string id_;
  const Recipe& recipe_;
  RunOptions options_;
  Listener listener_;
  std::mutex listening_;
  Desks desks_;
  Solver solver_;
  Harvest harvest_;
  Queue queue_;
};

}  // namespace regreen
