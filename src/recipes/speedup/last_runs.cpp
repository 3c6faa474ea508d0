#include "recipes/speedup/last_runs.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/speedup/structure.h"

namespace regreen::speedup {
namespace {

// A cell that most examples leave changed is a queue or a log, which says nothing about any of them.
std::vector<std::size_t> examples_that_leave_state(const Trace& trace) {
  std::map<std::string, std::set<std::size_t>> by_cell;
  for (std::size_t i = 0; i < trace.examples.size(); ++i) {
    for (const auto& access : trace.examples[i].accesses) {
      if (access.leaves) by_cell[access.cell].insert(i);
    }
  }
  std::set<std::size_t> found;
  for (auto& [cell, examples] : by_cell) {
    if (2 * examples.size() <= trace.examples.size()) found.merge(examples);
  }
  return {found.begin(), found.end()};
}

// Specs that name fixtures come first. Others may get them from the project's settings.
Result<Strings> specs_that_may_load_fixtures(const Project& project, const std::string& own) {
  constexpr std::size_t kMaxSpecs = 4;
  static const Regex declaration(R"((?m)^\s*fixtures\b)", Regex::bytes);
  const std::string folder = own.substr(0, own.find("spec/"));
  Strings naming, others;
  for (const auto& path : TRY(project.list("", {}))) {
    if (path == own || !path.ends_with("_spec.rb") || !path.starts_with(folder) || naming.size() == kMaxSpecs) continue;
    (declaration.search(TRY(project.read(path, {})).value_or("")) ? naming : others).push_back(path);
  }
  if (naming.empty() && !others.empty()) naming.push_back(others.front());
  return naming;
}

std::set<std::string> failures_in(const Trace& trace) {
  std::set<std::string> lines;
  for (const auto& example : trace.examples) {
    if (example.outcome == Outcome::failed) lines.insert(example.message.substr(0, example.message.find('\n')));
  }
  return lines;
}

// Only a failure that the original does not have in the same conditions counts.
Result<> run_in(std::string_view conditions, WarmRspec& rspec, const SpecRun& original, const Order& old_order,
                const SpecRun& changed, const Order& new_order, CheckResult& result) {
  const Trace after = TRY(rspec.run(changed.spec_files, new_order)).trace;
  if (after.green()) {
    result.evidence.push_back(fmt::format("green {}", conditions));
    return {};
  }
  const Trace before = TRY(rspec.run(original.spec_files, old_order)).trace;
  if (before.error.empty() == after.error.empty() && before.count(Outcome::failed) >= after.count(Outcome::failed) &&
      std::ranges::includes(failures_in(before), failures_in(after))) {
    result.caveats.push_back(fmt::format("it fails {}, as the original does", conditions));
    return {};
  }
  const Example* failed = after.first_failure();
  result.outcome = CheckOutcome::failed;
  result.findings.push_back(
      {"ledger", fmt::format("{} fails {}.", failed != nullptr ? "'" + failed->title + "'" : "The run", conditions),
       changed.spec_files->target().source().path(), 0, failed != nullptr ? failed->message : after.error});
  return {};
}

}  // namespace

Result<CheckResult> check_worst_conditions(WarmRspec& rspec, const SpecRun& original, const SpecRun& changed) {
  CheckResult result = passed();
  if (const auto leaving = examples_that_leave_state(original.trace); !leaving.empty()) {
    Order old_order{"worst:", "counts"}, new_order = old_order;
    const auto next = successors(original, changed);
    for (const std::size_t index : leaving) {
      old_order.name += " " + original.trace.examples[index].id;
      new_order.name += " " + next[index]->id;
    }
    TRY(run_in("after the examples that leave state behind", rspec, original, old_order, changed, new_order, result));
  }
  if (std::ranges::any_of(original.trace.examples, &Example::loads_fixtures)) {
    const std::string& path = original.spec_files->target().source().path();
    const Order order{.watch = "counts",
                      .followed_by = TRY(specs_that_may_load_fixtures(rspec.workspace().project(), path)),
                      .removes_fixtures = true};
    const std::string conditions = fmt::format("on a database without earlier runs' fixtures, with {} after this one",
                                               count_of(order.followed_by.size(), "more spec"));
    TRY(run_in(conditions, rspec, original, order, changed, order, result));
  }
  return result;
}

}  // namespace regreen::speedup
