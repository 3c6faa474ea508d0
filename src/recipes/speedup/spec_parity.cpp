#include "recipes/speedup/spec_parity.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/printable.h"
#include "judge/file_roles.h"
#include "recipes/speedup/mutant_switches.h"
#include "recipes/speedup/structure.h"

namespace regreen::speedup {
namespace {

// All the code of the spec that an example's results depend on.
std::string version_of(const Execution& execution) {
  std::string version;
  for (const Step* step : execution.steps()) {
    if (const Part* part = execution.part_of(*step)) version += part->head() + part->body;
  }
  return version;
}

}  // namespace

// Runs one version of the spec in a fork for each mutant.
class SpecParity::Runner final : public MutantRunner {
 public:
  // `examples` has each group's example in `run`.
  Runner(SpecParity& parity, const SpecRun& run, std::vector<const Example*> examples)
      : parity_(parity), run_(run), examples_(std::move(examples)) {}

  Result<KillMatrix> run(const MutantPlan& plan) override {
    std::map<MutantId, std::vector<GroupId>> by_mutant;
    for (const auto& [group, mutants] : plan) {
      for (const MutantId mutant : mutants) by_mutant[mutant].push_back(group);
    }
    KillMatrix matrix;
    const std::string error = by_mutant.empty() ? "" : TRY(failure_with_no_mutant());
    for (const auto& [mutant, groups] : by_mutant) {
      const Trace trace = error.empty() ? TRY(run_with(static_cast<int>(mutant), groups)) : Trace();
      for (const GroupId group : groups) {
        matrix[group][mutant] = error.empty() ? MutantResult{outcome_in(trace, examples_[group]->id)}
                                              : MutantResult{MutantOutcome::runner_error, {}, error};
      }
    }
    return matrix;
  }

 private:
  static MutantOutcome outcome_in(const Trace& trace, const std::string& id) {
    const auto example = std::ranges::find(trace.examples, id, &Example::id);
    if (example == trace.examples.end() || example->outcome == Outcome::skipped) return MutantOutcome::timed_out;
    return example->passed() ? MutantOutcome::survived : MutantOutcome::killed;
  }

  Result<Trace> run_with(int mutant, const std::vector<GroupId>& groups) const {
    constexpr Seconds kMinLimit{15};
    constexpr int kSlowdownAllowed = 5;
    Order order{.watch = "counts",
                .switches = &parity_.switches_,
                .mutant = mutant,
                .refused = parity_.refused_,
                .limit = kMinLimit + kSlowdownAllowed * Seconds(parity_.original_.trace.seconds)};
    for (const GroupId group : groups) order.only.push_back(examples_[group]->id);
    return TRY(parity_.rspec_.run(run_.spec_files, order)).trace;
  }

  // Otherwise the switches themselves would seem to be killed. The original's first run also shows which kinds of
  // access the spec cannot do without.
  Result<std::string> failure_with_no_mutant() {
    const std::vector<Strings> strictest_first = {{"connections", "files"}, {"connections"}, {"files"}, {}};
    const bool is_first = !std::exchange(parity_.has_chosen_refusals_, true);
    for (const auto& refused : is_first ? strictest_first : std::vector<Strings>(1, parity_.refused_)) {
      if (failure_ && (failure_->empty() || !is_first)) break;
      parity_.refused_ = refused;
      const Trace trace = TRY(run_with(-1, {}));
      failure_ = trace.first_failure() != nullptr ? trace.first_failure()->message : trace.error;
    }
    return *failure_;
  }

  SpecParity& parity_;
  const SpecRun& run_;
  std::vector<const Example*> examples_;
  std::optional<std::string> failure_;
};

Result<> SpecParity::add_mutants_in(const std::string& path) {
  const Project& project = rspec_.workspace().project();
  if (sources_.contains(path) || !is_product_code(path) || !project.is_reached_without_links(path)) return {};
  std::string text = TRY(project.read(path, {})).value_or("");
  if (!Source::is_small_enough(text)) return {};
  const Source& source = sources_.try_emplace(path, path, std::move(text)).first->second;
  std::ranges::copy_if(mutants_in(source), std::back_inserter(mutants_),
                       [&](const Mutant& mutant) { return can_be_switched(source, mutant); });
  return {};
}

MutantPlan SpecParity::select(bool of_setup, SelectionLimits limits) const {
  const auto& examples = original_.trace.examples;
  std::vector<LinesByFile> lines(examples.size());
  std::vector<GroupProfile> profiles;
  for (GroupId group = 0; group < examples.size(); ++group) {
    if (!examples[group].passed()) continue;
    GroupProfile& profile = profiles.emplace_back(group, &lines[group]);
    for (const auto& step : examples[group].steps) {
      const Part* part = original_.part_of(step);
      const bool is_setup = step.kind != "body" && step.writes;
      if (part != nullptr && !is_setup) profile.words.merge(words_of(part->block().tokens()));
      for (const auto& [path, numbers] : is_setup == of_setup ? step.lines : LinesByFile())
        lines[group][path].insert(numbers.begin(), numbers.end());
    }
  }
  std::vector<MutantId> all(mutants_.size());
  std::iota(all.begin(), all.end(), 0);
  return select_mutants(mutants_, all, profiles, {}, limits);
}

// A conditional cannot stand everywhere that an expression can, as in a pattern or a key.
Result<> SpecParity::drop_uncompilable_mutants() {
  const auto name_of = [](MutantId id) { return fmt::format("mutant-{}", id); };
  Order order{.watch = "nothing"};
  for (const auto& [group, ids] : *plan_) {
    for (const MutantId id : ids)
      order.to_compile[name_of(id)] = with_switches(sources_.at(mutants_[id].path), mutants_, {id});
  }
  const Strings refused = TRY(rspec_.run(original_.spec_files, order)).trace.uncompilable;
  for (auto& [group, ids] : *plan_) std::erase_if(ids, [&](MutantId id) { return has(refused, name_of(id)); });
  return {};
}

// Set-up gets mutants of its own, since the selection would prefer code that few examples run.
Result<> SpecParity::choose_mutants() {
  const auto& examples = original_.trace.examples;
  for (const auto& example : examples) {
    for (const auto& step : example.steps) {
      for (const auto& [path, numbers] : step.lines) TRY(add_mutants_in(path));
    }
  }
  // A short spec can afford more for each example. Where each mutant costs a boot, there are few.
  constexpr std::size_t kFewest = 8, kMost = 60, kForEachExample = 5, kRunsOfExamples = 40;
  const SelectionLimits limits{rspec_.forks() ? std::min(kMost, kFewest + examples.size()) : kFewest,
                               std::max(kForEachExample, kRunsOfExamples / (examples.size() + 1))};
  plan_ = select(true, limits);
  for (const auto& [group, ids] : select(false, limits)) {
    std::ranges::copy_if(ids, std::back_inserter((*plan_)[group]),
                         [&, own = (*plan_)[group]](MutantId id) { return std::ranges::count(own, id) == 0; });
  }
  TRY(drop_uncompilable_mutants());
  std::map<std::string, std::set<MutantId>> by_file;
  for (const auto& [group, ids] : *plan_) {
    for (const MutantId id : ids) by_file[mutants_[id].path].insert(id);
  }
  for (const auto& [path, ids] : by_file)
    switches_[path] = with_switches(sources_.at(path), mutants_, {ids.begin(), ids.end()});
  return {};
}

Violation SpecParity::violation_for(const Example& old, const Example& next,
                                    const std::vector<MutantId>& survivors) const {
  constexpr std::size_t kMaxShown = 2;
  Strings diffs;
  for (const MutantId id : survivors | std::views::take(kMaxShown)) {
    Mutant mutant = mutants_[id];
    const Source& source = sources_.at(std::exchange(mutant.path, rspec_.workspace().project().shown(mutant.path)));
    diffs.push_back(diff_of(mutant, source.text()));
  }
  return {{"parity",
           fmt::format("'{}' now passes on {} of the code that it failed on before. Give it the set-up that it had.",
                       excerpt(old.title, 160), count_of(survivors.size(), "mutant")),
           next.file, next.line, join(diffs, "\n")},
          &old};
}

Result<SpecParityResult> SpecParity::compare(const SpecRun& changed) {
  if (!plan_) TRY(choose_mutants());
  std::vector<const Example*> olds;
  for (const auto& example : original_.trace.examples) olds.push_back(&example);
  const std::vector<const Example*> nexts = successors(original_, changed);
  std::vector<Successors> pairs;
  for (const auto& [group, ids] : *plan_) {
    const std::string version = version_of({changed, *nexts[group]});
    if (version != version_of({original_, *olds[group]})) pairs.push_back({group, group, ids, version});
  }
  Runner old_runner(*this, original_, olds), new_runner(*this, changed, nexts);
  const std::vector<ParityResult> results = TRY(parity_.compare(old_runner, new_runner, pairs));

  SpecParityResult all;
  std::set<MutantId> tried, killed;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const GroupId group = pairs[i].old_group;
    tried.insert(pairs[i].mutants.begin(), pairs[i].mutants.end());
    killed.insert(results[i].killed.begin(), results[i].killed.end());
    if (all.error.empty()) all.error = results[i].error;
    if (!results[i].survivors.empty())
      all.violations.push_back(violation_for(*olds[group], *nexts[group], results[i].survivors));
  }
  // In place, the user's own files would keep their switches.
  if (!all.error.empty() || rspec_.workspace().isolation() == Isolation::in_place) TRY(rspec_.unload_switches());
  all.tried = tried.size();
  all.killed = killed.size();
  return all;
}

}  // namespace regreen::speedup
