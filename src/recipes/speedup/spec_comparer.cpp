#include "recipes/speedup/spec_comparer.h"

#include <algorithm>

#include "recipes/speedup/structure.h"
#include "recipes/speedup/untried_setup.h"

namespace regreen::speedup {
namespace {

std::string failure_in(const Trace& trace) {
  const Example* failed = trace.first_failure();
  return excerpt(failed != nullptr ? fmt::format("'{}': {}", failed->title, failed->message) : trace.error, 1500);
}

std::string path_of(const SpecRun& run) { return run.spec_files->target().source().path(); }

void check_outcome(const Comparison& c, const Order& order) {
  const Outcome outcome = c.changed.example().outcome;
  if (outcome == c.original.example().outcome) return;
  const auto raised = std::ranges::find(c.changed.steps(), true, &Step::raised);
  const std::string how =
      outcome == Outcome::failed ? fmt::format("fails in the {} order", order.name) : "no longer runs";
  c.report("ledger", how + ".", raised != c.changed.steps().end() ? *raised : nullptr, Remedy::exclude_from_groups)
      .finding.detail = c.changed.example().message;
}

Violations check_leftovers(const SpecRun& original, const SpecRun& changed) {
  Violations violations;
  for (const auto& [table, count] : changed.trace.leftovers) {
    if (original.trace.leftovers.contains(table) && original.trace.leftovers.at(table) >= count) continue;
    const auto inserting_step = std::ranges::find_if(
        changed.trace.shared, [&](const Step& candidate) { return candidate.inserts.contains(table); });
    const Step* cause = inserting_step != changed.trace.shared.end() ? &*inserting_step : nullptr;
    const std::string message = fmt::format(
        "The spec leaves {} in {}. Set-up that writes outside before_all's transaction must stay per example.",
        count_of(count, "row"), table);
    violations.push_back({.finding = {"leftovers", message, path_of(changed), cause != nullptr ? cause->line : 0},
                          .cause = cause,
                          .remedy = Remedy::exclude_from_groups});
  }
  return violations;
}

void check_fixtures(const Comparison& c) {
  if (!c.changed.example().loses_fixtures || c.original.example().loses_fixtures) return;
  c.report("leftovers",
           "loads fixtures within before_all's transaction. They are rolled back, and Rails does not load them again "
           "for later specs. Share nothing in a group that has fixtures.",
           c.changed.steps().front(), Remedy::exclude_from_groups);
}

}  // namespace

tl::unexpected<Error> flaky(const SpecRun& run, const Project& project, const Order& order) {
  return fail(ErrorKind::environment,
              "{} is flaky or depends on the order of its examples: it passed in the defined order, and failed in {}. "
              "No change to it could be trusted, so fix that first.\n{}",
              project.shown(path_of(run)), order.name == "reverse" ? "reverse" : "--order " + order.name,
              failure_in(run.trace));
}

Result<SpecRun> SpecComparer::observe_original(WarmRspec& rspec, const std::shared_ptr<const SpecFiles>& spec_files,
                                               const Order& order) {
  SpecRun run = TRY(rspec.run_original(spec_files, order));
  if (run.trace.green()) return run;
  return fail(ErrorKind::environment, "the spec {} before any change, so make it pass first.\n{}",
              run.trace.error.empty() ? "is red" : "does not run", failure_in(run.trace));
}

Result<std::unique_ptr<SpecComparer>> SpecComparer::open(WarmRspec& rspec, const Project& project,
                                                         const SpecRun& original) {
  const Order order{"reverse"};
  SpecRun reversed = TRY(rspec.run(original.spec_files, order));
  if (!reversed.trace.green() || reversed.trace.examples.size() != original.trace.examples.size())
    return flaky(reversed, project, order);
  return std::unique_ptr<SpecComparer>(new SpecComparer(rspec, project, original, std::move(reversed)));
}

SpecComparer::SpecComparer(WarmRspec& rspec, Project project, const SpecRun& original, SpecRun reversed)
    : rspec_(rspec),
      project_(std::move(project)),
      original_(original),
      reversed_(std::move(reversed)),
      stable_values_(original_, reversed_),
      setup_index_(original_),
      parity_(rspec, original_) {}

Result<const ComparisonResult*> SpecComparer::examine(const std::string& text, const Strings& only) {
  if (only.empty() && text == examined_in_full_) return &last_;
  examined_in_full_.reset();
  const auto spec_files = std::make_shared<const SpecFiles>(project_, path_of(original_), text);
  last_ = {.violations = TRY(check_listing(spec_files))};
  for (const Order& order : {Order{.only = only}, Order{"reverse"}}) {
    if (!last_.violations.empty() || (!only.empty() && order.only.empty())) break;
    last_.runs.push_back(std::make_unique<SpecRun>(TRY(rspec_.run(spec_files, order))));
    last_.violations = compare(*last_.runs.back(), order);
  }
  TRY(original_.spec_files->check_reads());
  TRY(spec_files->check_reads());
  if (only.empty()) examined_in_full_ = text;
  return &last_;
}

Result<Violations> SpecComparer::check_listing(const std::shared_ptr<const SpecFiles>& spec_files) const {
  const SpecRun listing = TRY(rspec_.run(spec_files, {.watch = "nothing"}));
  return listing.trace.error.empty() ? check_before_running(original_, setup_index_.state(), listing)
                                     : compare(listing, {});
}

Violations SpecComparer::compare(const SpecRun& changed, const Order& order) const {
  const std::string path = path_of(changed);
  if (!changed.trace.error.empty())
    return {{{"ledger", "The spec no longer runs.", path, 0, excerpt(changed.trace.error, 2000)}}};
  if (changed.trace.examples.size() != original_.trace.examples.size()) {
    return {{{"ledger",
              fmt::format("The spec had {}, and now has {}.", count_of(original_.trace.examples.size(), "example"),
                          changed.trace.examples.size()),
              path}}};
  }
  Violations violations = check_leftovers(original_, changed);
  const auto next = successors(original_, changed);
  for (std::size_t i = 0; i < next.size(); ++i) {
    const Example& example = original_.trace.examples[i];
    if (!order.only.empty() && !has(order.only, example.id)) continue;
    if (next[i] == nullptr) {
      violations.push_back({{"ledger", fmt::format("'{}' is gone from its groups.", example.title), path}, &example});
      continue;
    }
    const Comparison comparison{{original_, example}, {reversed_, reversed_.trace.examples[i]},
                                {changed, *next[i]},  stable_values_,
                                setup_index_.state(), violations};
    check_outcome(comparison, order);
    check_fixtures(comparison);
    compare_setup(comparison);
    check_replaced_records(comparison);
    check_shared_objects(comparison);
    compare_observations(comparison);
  }
  return violations;
}

}  // namespace regreen::speedup
