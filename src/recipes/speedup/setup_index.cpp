#include "recipes/speedup/setup_index.h"

#include <algorithm>

#include "recipes/speedup/traps.h"

namespace regreen::speedup {

// Adds the steps of one example to the index.
class SetupIndex::Counter {
 public:
  Counter(SetupIndex& setup_index, Member& member)
      : setup_index_(setup_index), member_(member), traps_(member.execution) {}

  const Occurrence& count(const Step& step) {
    if (const auto seen = counted_.find(step.id); seen != counted_.end()) return seen->second;
    const Execution& execution = member_.execution;
    Setup setup{step.name, execution.part_of(step), {}, execution.shares(step)};
    bool is_trapped = !setup.is_shared && (step.raised || step.writes_elsewhere || traps_.why_not_shared(step));
    for (const auto& name : setup.is_shared ? Strings() : step.needs) {
      const Step* needed = execution.let(name);
      // An unknown dependency is the implicit subject, or the overridden let that super() calls.
      const bool is_known = needed != nullptr && needed->ended < step.ended;
      is_trapped |= !is_known || count(*needed).is_trapped;
      if (is_known) setup.needs.push_back(count(*needed).setup);
    }
    // Lets are identified by their code. Hooks and shared set-up are identified by their location.
    const bool is_identified_by_code = step.is_let() && !setup.is_shared && setup.part != nullptr;
    const std::string code = is_identified_by_code ? setup.part->body : fmt::format("{}:{}", step.file, step.line);
    const auto [known, is_new] =
        setup_index_.known_.try_emplace({step.name, code, setup.needs}, setup_index_.setups_.size());
    if (is_new) setup_index_.setups_.push_back(setup);
    const Occurrence occurrence{known->second, &step, setup.part, is_trapped};
    member_.occurrences.emplace(known->second, occurrence);
    return counted_.emplace(step.id, occurrence).first->second;
  }

 private:
  SetupIndex& setup_index_;
  Member& member_;
  Traps traps_;
  std::map<int, Occurrence> counted_;  // by step
};

SetupIndex::SetupIndex(const SpecRun& run) {
  for (const auto& example : run.trace.examples) {
    Member member{{run, example}};
    if (member.execution.body() == nullptr) continue;
    Counter counter(*this, member);
    for (const auto& step : example.steps) {
      if (step.is_let() || (step.is_hook() && run.part_of(step) != nullptr)) counter.count(step);
    }
    members_.push_back(member);
  }
}

}  // namespace regreen::speedup
