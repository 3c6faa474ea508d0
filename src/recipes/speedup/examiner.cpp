#include "recipes/speedup/examiner.h"

#include <algorithm>

#include "recipes/speedup/sameness.h"

namespace regreen::speedup {
namespace {

std::string failure_in(const Trace& trace) {
  const Example* failed = trace.first_failure();
  return excerpt(failed != nullptr ? fmt::format("'{}': {}", failed->title, failed->message) : trace.error, 1500);
}

std::string path_of(const Observed& run) { return run.library->target().source().path(); }

void check_outcome(const Comparison& c, const Order& order) {
  const std::string& status = c.changed.example().status;
  if (status == c.original.example().status) return;
  const auto raised = std::ranges::find(c.changed.steps(), true, &Step::raised);
  const std::string how = status == "failed" ? fmt::format("fails in the {} order", order.name) : "no longer runs";
  c.report("ledger", how + ".", raised != c.changed.steps().end() ? *raised : nullptr, Remedy::exclude_from_groups)
      .finding.detail = c.changed.example().message;
}

Complaints check_leftovers(const Observed& original, const Observed& changed) {
  Complaints complaints;
  for (const auto& [table, count] : changed.trace.leftovers) {
    if (original.trace.leftovers.contains(table) && original.trace.leftovers.at(table) >= count) continue;
    const auto maker = std::ranges::find_if(changed.trace.shared,
                                            [&](const Step& candidate) { return candidate.inserts.contains(table); });
    const Step* culprit = maker != changed.trace.shared.end() ? &*maker : nullptr;
    const std::string message = fmt::format(
        "The spec leaves {} in {}. Set-up that writes outside before_all's transaction must stay per example.",
        count_of(count, "row"), table);
    complaints.push_back({.finding = {"leftovers", message, path_of(changed), culprit != nullptr ? culprit->line : 0},
                          .culprit = culprit,
                          .remedy = Remedy::exclude_from_groups});
  }
  return complaints;
}

// Whether a changed spec, loaded but not run, moves the step `old` into shared set-up.
bool would_share(const Observed& listing, const Example& example, const Step& old, const Part& part) {
  if (old.is_let()) {
    const auto declared = listing.declarations(old.name, example.id);
    return !declared.empty() && declared.front()->shared;
  }
  std::vector<const Part*> groups;
  for (const Place* place : listing.groups_around(example)) groups.push_back(listing.part_of(*place, Role::group));
  return std::ranges::any_of(listing.library->target().parts(), [&](const Part& other) {
    return other.is_shared && std::ranges::count(groups, other.group) > 0 &&
           std::ranges::find_first_of(other.work, part.work) != other.work.end();
  });
}

}  // namespace

tl::unexpected<Error> flaky(const Observed& run, const Project& project, const Order& order) {
  return fail(ErrorKind::environment,
              "{} is flaky or depends on the order of its examples: it passed in the defined order, and failed in {}. "
              "No change to it could be trusted, so fix that first.\n{}",
              project.shown(path_of(run)), order.name == "reverse" ? "reverse" : "--order " + order.name,
              failure_in(run.trace));
}

Result<Observed> Examiner::observe_original(WarmRspec& rspec, const std::shared_ptr<const Library>& library,
                                            const Order& order) {
  Observed run = TRY(rspec.run_original(library, order));
  if (run.trace.green()) return run;
  return fail(ErrorKind::environment, "the spec {} before any change, so make it pass first.\n{}",
              run.trace.error.empty() ? "is red" : "does not run", failure_in(run.trace));
}

Result<std::unique_ptr<Examiner>> Examiner::open(WarmRspec& rspec, const Project& project, const Observed& original) {
  const Order order{"reverse"};
  Observed reversed = TRY(rspec.run(original.library, order));
  if (!reversed.trace.green() || reversed.trace.examples.size() != original.trace.examples.size())
    return flaky(reversed, project, order);
  return std::unique_ptr<Examiner>(new Examiner(rspec, project, original, std::move(reversed)));
}

Examiner::Examiner(WarmRspec& rspec, Project project, const Observed& original, Observed reversed)
    : rspec_(rspec),
      project_(std::move(project)),
      original_(original),
      reversed_(std::move(reversed)),
      stable_values_(original_, reversed_) {}

Result<const Examination*> Examiner::examine(const std::string& text, const Strings& only) {
  if (only.empty() && text == examined_in_full_) return &last_;
  examined_in_full_.reset();
  const auto library = std::make_shared<const Library>(project_, path_of(original_), text);
  last_ = {.complaints = only.empty() ? TRY(check_stubs_before_running(library)) : Complaints()};
  for (const Order& order : {Order{.only = only}, Order{"reverse"}}) {
    if (!last_.complaints.empty() || (!only.empty() && order.only.empty())) break;
    last_.runs.push_back(std::make_unique<Observed>(TRY(rspec_.run(library, order))));
    last_.complaints = compare(*last_.runs.back(), order);
  }
  TRY(original_.library->check_reads());
  TRY(library->check_reads());
  if (only.empty()) examined_in_full_ = text;
  return &last_;
}

// Checked without running any example, because set-up that runs before its stub could call the real service.
Result<Complaints> Examiner::check_stubs_before_running(const std::shared_ptr<const Library>& library) const {
  const auto needs_stub = [](const Step& step) { return step.kind != "body" && !step.stubbed.empty(); };
  const auto has_such = [&](const Example& example) { return std::ranges::any_of(example.steps, needs_stub); };
  Complaints complaints;
  if (std::ranges::none_of(original_.trace.examples, has_such)) return complaints;

  const Observed listing = TRY(rspec_.run(library, {.watch = "nothing"}));
  if (!listing.trace.error.empty()) return compare(listing, {});
  const auto next = successors(original_, listing);
  for (std::size_t i = 0; i < next.size(); ++i) {
    const Example& example = original_.trace.examples[i];
    for (const auto& step : example.steps) {
      const Part* part = next[i] != nullptr && needs_stub(step) ? original_.part_of(step) : nullptr;
      if (part == nullptr || !would_share(listing, *next[i], step, *part)) continue;
      const std::string message = fmt::format(
          "'{}' runs {} with `{}` stubbed, and shared set-up would call the real method. Keep it per example.",
          example.title, part->label(), step.stubbed.front());
      complaints.push_back({{"trap", message, next[i]->file, next[i]->line}, &example});
    }
  }
  return complaints;
}

Complaints Examiner::compare(const Observed& changed, const Order& order) const {
  const std::string path = path_of(changed);
  if (!changed.trace.error.empty())
    return {{{"ledger", "The spec no longer runs.", path, 0, excerpt(changed.trace.error, 2000)}}};
  if (changed.trace.examples.size() != original_.trace.examples.size()) {
    return {{{"ledger",
              fmt::format("The spec had {}, and now has {}.", count_of(original_.trace.examples.size(), "example"),
                          changed.trace.examples.size()),
              path}}};
  }
  Complaints complaints = check_leftovers(original_, changed);
  const auto next = successors(original_, changed);
  for (std::size_t i = 0; i < next.size(); ++i) {
    const Example& example = original_.trace.examples[i];
    if (!order.only.empty() && !has(order.only, example.id)) continue;
    if (next[i] == nullptr) {
      complaints.push_back({{"ledger", fmt::format("'{}' is gone from its groups.", example.title), path}, &example});
      continue;
    }
    const Comparison comparison{{original_, example},
                                {reversed_, reversed_.trace.examples[i]},
                                {changed, *next[i]},
                                stable_values_,
                                complaints};
    check_outcome(comparison, order);
    compare_setup(comparison);
    check_shared_objects(comparison);
    compare_observations(comparison);
  }
  return complaints;
}

}  // namespace regreen::speedup
