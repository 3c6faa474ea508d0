#include "recipes/speedup/untried_setup.h"

#include <algorithm>

#include "recipes/speedup/replaced_records.h"
#include "recipes/speedup/structure.h"

namespace regreen::speedup {
namespace {

bool overlaps(const Part& a, const Part& b) { return std::ranges::find_first_of(a.work, b.work) != a.work.end(); }

// Whether the changed spec moves the step `old` of one example into shared set-up.
bool would_share(const SpecRun& listing, const Example& example, const Step& old, const Part& part) {
  if (old.is_let()) {
    const auto declared = listing.declarations(old.name, example.id);
    return !declared.empty() && declared.front()->shared;
  }
  std::vector<const Part*> groups;
  for (const Place* place : listing.groups_around(example)) groups.push_back(listing.part_of(*place, Role::group));
  return std::ranges::any_of(listing.spec_files->target().parts(), [&](const Part& other) {
    return other.is_shared && std::ranges::count(groups, other.group) > 0 && overlaps(other, part);
  });
}

// A let may give its factory other arguments, which later checks hold to the same records.
bool is_covered_by(const Part& shared, const Part& old) {
  return overlaps(old, shared) || (old.name == shared.name && is_same_factory(old, shared));
}

// Whether the original has run all of the part's code where that needed nothing of its example.
bool is_known_to_be_safe(const Part& shared, const SpecRun& original, const StateTraps& state) {
  std::set<std::string> unseen(shared.work.begin(), shared.work.end());
  for (const auto& part : original.spec_files->target().parts()) {
    for (const auto& statement : part.is_shared ? part.work : Strings()) unseen.erase(statement);
  }
  for (const auto& example : original.trace.examples) {
    const Execution execution(original, example);
    const Traps traps(execution, state);
    for (const Step* step : execution.steps()) {
      const Part* part = step->kind != "body" ? execution.part_of(*step) : nullptr;
      if (part == nullptr || !is_covered_by(shared, *part) || traps.why_not_tried(*step)) continue;
      if (!overlaps(*part, shared)) return true;
      for (const auto& statement : part->work) unseen.erase(statement);
    }
    const auto is_its_code = [&](const Step& association) {
      return association.is_plain && creates_plainly(shared, association.name) && !traps.why_not_tried(association);
    };
    if (unseen.empty() || std::ranges::any_of(example.associations, is_its_code)) return true;
  }
  return false;
}

}  // namespace

Violations check_before_running(const SpecRun& original, const StateTraps& state, const SpecRun& listing) {
  Violations violations;
  const auto next = successors(original, listing);
  for (std::size_t i = 0; i < next.size(); ++i) {
    const Example& example = original.trace.examples[i];
    const Execution execution(original, example);
    for (const auto& step : example.steps) {
      const Part* part = next[i] != nullptr && step.kind != "body" ? original.part_of(step) : nullptr;
      const auto why = part != nullptr ? Traps(execution, state).why_not_tried(step) : std::nullopt;
      if (!why || !would_share(listing, *next[i], step, *part)) continue;
      const std::string message =
          fmt::format("In '{}', {} {}. Keep it per example.", example.title, part->label(), *why);
      violations.push_back({{"trap", message, next[i]->file, next[i]->line}, &example});
    }
  }
  const Spec& spec = listing.spec_files->target();
  for (const auto& part : violations.empty() ? spec.parts() : std::vector<Part>()) {
    if (!part.is_shared || is_known_to_be_safe(part, original, state)) continue;
    violations.push_back({{"trap",
                           fmt::format("The original never ran the code of {} without the help of a hook, a stub or an "
                                       "example, so it is not tried. Keep it per example.",
                                       part.label()),
                           spec.source().path(), part.call.line()}});
  }
  return violations;
}

}  // namespace regreen::speedup
