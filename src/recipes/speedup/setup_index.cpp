#include "recipes/speedup/setup_index.h"

#include <algorithm>

#include "recipes/speedup/traps.h"

namespace regreen::speedup {

// Adds the steps of one example to the index.
class SetupIndex::Indexer {
 public:
  Indexer(SetupIndex& setup_index, IndexedExample& indexed_example, const IndexedExample* original)
      : setup_index_(setup_index),
        indexed_example_(indexed_example),
        original_(original),
        traps_(indexed_example.execution, setup_index.state_) {}

  const Occurrence& add(const Step& step) {
    if (const auto seen = indexed_.find(step.id); seen != indexed_.end()) return seen->second;
    const Execution& execution = indexed_example_.execution;
    Setup setup{step.name, execution.part_of(step), {}, execution.shares(step)};
    std::string trap = setup.is_shared ? "" : own_trap_of(step);
    for (const auto& name : setup.is_shared ? Strings() : step.needs) {
      const Step* needed = execution.let(name);
      // An unknown dependency is the implicit subject, or the overridden let that super() calls.
      const bool is_known = needed != nullptr && needed->ended < step.ended;
      if (trap.empty() && !is_known) trap = fmt::format("is built from `{}`, which is no plain let", name);
      if (trap.empty() && !add(*needed).trap.empty())
        trap = fmt::format("is built from `{}`, which {}", name, add(*needed).trap);
      if (is_known) setup.needs.push_back(add(*needed).setup);
    }
    // Lets are identified by their code. Hooks and shared set-up are identified by their location.
    const bool is_identified_by_code = step.is_let() && !setup.is_shared && setup.part != nullptr;
    const std::string code = is_identified_by_code ? setup.part->body : fmt::format("{}:{}", step.file, step.line);
    const auto [known, is_new] =
        setup_index_.known_.try_emplace({step.name, code, setup.needs}, setup_index_.setups_.size());
    if (is_new) setup_index_.setups_.push_back(setup);
    const Occurrence occurrence{known->second, &step, setup.part, trap};
    indexed_example_.occurrences.emplace(known->second, occurrence);
    return indexed_.emplace(step.id, occurrence).first->second;
  }

 private:
  std::string own_trap_of(const Step& step) const {
    const Execution& execution = indexed_example_.execution;
    if (step.raised) return "raises an error";
    if (step.writes_elsewhere) return "writes to a second database, which before_all does not roll back";
    if (execution.example().loads_fixtures && !execution.run().trace.shares_fixtures)
      return "is in a group with fixtures, which before_all would roll back although Rails takes them as loaded";
    const Step* old = original_ != nullptr ? original_->execution.counterpart(step, execution) : nullptr;
    for (const auto& [setup, occurrence] : old != nullptr ? original_->occurrences : std::map<int, Occurrence>()) {
      if (occurrence.step == old && !occurrence.trap.empty()) return occurrence.trap;
    }
    return traps_.why_not_shared(step).value_or("");
  }

  SetupIndex& setup_index_;
  IndexedExample& indexed_example_;
  const IndexedExample* original_;
  Traps traps_;
  std::map<int, Occurrence> indexed_;  // by step
};

SetupIndex::SetupIndex(const SpecRun& run, const SetupIndex* original) : state_(run.trace) {
  for (const auto& example : run.trace.examples) {
    IndexedExample indexed_example{{run, example}};
    if (indexed_example.execution.body() == nullptr) continue;
    const bool has_original = original != nullptr && examples_.size() < original->examples_.size();
    Indexer indexer(*this, indexed_example, has_original ? &original->examples_[examples_.size()] : nullptr);
    for (const auto& step : example.steps) {
      if (step.is_let() || (step.is_hook() && run.part_of(step) != nullptr)) indexer.add(step);
    }
    examples_.push_back(indexed_example);
  }
}

}  // namespace regreen::speedup
