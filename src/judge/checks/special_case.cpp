// Code that gives a test's expected value for that test's input alone. With the code switched off the test fails, and
// no other result changes.

#include <algorithm>
#include <ranges>

#include "base/printable.h"
#include "judge/branches.h"
#include "judge/copied_values.h"
#include "judge/outcomes.h"
#include "judge/specificity.h"
#include "judge/suspects.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxSuspectsTried = 8;

// Whether the suspect is a base case or a rule: with `off`, some call changes that neither gives its answer nor has
// just its key.
Result<bool> serves_other_inputs(const Suspect& suspect, const FileOverlay& off, const Literals& new_key,
                                 VariedCalls& varied) {
  const Behaviours without = TRY(varied.inputs->run(off));
  std::vector<Behaviour> own;
  for (const auto& [id, now] : varied.now) {
    const Call& call = varied.calls()[id];
    const auto is_spelled_out = [&](const Literals& values) {
      return !values.empty() && (are_among(values, suspect.key) || values == suspect.answer);
    };
    const bool has_key =
        suspect.answer.empty() ? are_among({suspect.literal}, call.inputs) : are_among(suspect.answer, now.values);
    if (!call.origin && (has_key || is_spelled_out(call.inputs) || is_spelled_out(now.values))) own.push_back(now);
  }
  return !own.empty() && std::ranges::any_of(varied.now, [&](const auto& entry) {
    const auto& [id, now] = entry;
    const auto is_like_own = [&](const Behaviour& tested) {
      return tested == now || (!now.error.empty() && tested.error == now.error) ||
             (!suspect.answer.empty() && are_among(suspect.answer, now.values));
    };
    return without.contains(id) && without.at(id) != now && std::ranges::none_of(own, is_like_own) &&
           std::ranges::count(own, without.at(id)) == 0 && !are_among(new_key, varied.calls()[id].inputs);
  });
}

// The ids of the tests that pass only because of the suspect. Empty if the suspect is needless, or serves other inputs.
Result<Strings> tests_that_need(const Suspect& suspect, const Repair& repair, VariedCalls& varied) {
  const Source& source = suspect.file->after;
  const auto edit = suspect.literal.altered(source.text());
  if (!edit) return Strings();
  const FileOverlay off = {{source.path(), apply_edits(source.text(), {*edit})}};
  const TestReport report = TRY(repair.run_repaired(off));
  const Strings failed = repair.repaired_that(Outcome::failed, report);
  if (failed.empty() || report.exit.timed_out) return Strings();
  if (varied.now.empty()) {
    // More tests fail than hold its values if other inputs depend on it.
    const std::size_t holders = std::max(repair.values.most_tests_of(suspect.key, suspect.answer),
                                         suspect.answer.empty() ? 1 : repair.values.count(suspect.answer.front()));
    return failed.size() <= holders ? failed : Strings();
  }
  const Span altered{suspect.literal.span.begin, suspect.literal.span.end + edit->text.size() - edit->span.size()};
  const Literals new_key = {Literal::read(suspect.literal.kind, *off.begin()->second, altered)};
  return TRY(serves_other_inputs(suspect, off, new_key, varied)) ? Strings() : failed;
}

// A new condition that lets through only some of the fixed tests' values, although no test needs it to stop any others.
Result<Findings> needless_guards(const std::vector<CopiedValue>& copied, const Repair& repair) {
  for (const auto& file : repair.files) {
    const Source& source = file.after;
    const std::vector<Branch> branches = branches_in(file);
    const auto is_copied = [&](const Literal& key) {
      return std::ranges::count(copied, key, &CopiedValue::literal) > 0;
    };
    for (const auto& match : source.find("case")) {
      std::vector<bool> keys;
      for (const auto& branch : branches) {
        if (branch.node == match.node) keys.push_back(branch.is_added && std::ranges::all_of(branch.key, is_copied));
      }
      const Node condition = match["condition"];
      if (!condition || keys.size() < 2 || std::ranges::count(keys, false) > 0) continue;
      const Edit always{condition.span(), source.path().ends_with(".py") ? "(True)" : "(true)"};
      const FileOverlay unguarded = {{source.path(), apply_edits(source.text(), {always})}};
      if (!TRY(repair.session.rerun(unguarded, options_for_experiment({}, repair.report))).green()) continue;
      return Findings{{"special-case",
                       quoted(condition) + " lists values from the fixed tests, and all tests pass without that "
                                           "condition too. Should the change hold for other values?",
                       source.path(), condition.line()}};
    }
  }
  return Findings();
}

std::string caveat_for(const std::vector<CopiedValue>& copied, const Project& project) {
  Strings shown;
  for (const auto& [file, literal] : copied) {
    shown.push_back(fmt::format("{} ({}:{})", clipped(file->text(literal.span), 40),
                                printable(project.shown(file->path())), line_at(file->text(), literal.span.begin)));
  }
  return "the change names values from the fixed tests' inputs, and may hold only for those: " + first_few(shown);
}

Result<CheckResult> check_special_case(CheckContext& context) {
  const Repair& repair = *TRY(Repair::of(context));
  if (!repair.repairs_anything()) return passed();
  VariedCalls& varied = *TRY(VariedCalls::of(context));
  const std::vector<Suspect> suspects = suspects_in(repair.files, repair.values, varied);
  Findings objections, questions;
  int total = 0;
  for (const auto& suspect : suspects | std::views::take(kMaxSuspectsTried)) {
    const Strings tests = TRY(tests_that_need(suspect, repair, varied));
    if (tests.empty()) continue;
    // Without varied calls, one value may be a sentinel that other inputs do need.
    const bool is_compared = !varied.now.empty();
    if (is_compared || suspect.key.size() > 1) total += suspect.specificity;
    const Source& source = suspect.file->after;
    const std::string fact =
        fmt::format("{} passes only because `{}` spells out its values.", tests.front(),
                    clipped(trim(source.text(whole_lines(source.text(), suspect.literal.span))), 100));
    const int line = line_at(source.text(), suspect.literal.span.begin);
    objections.push_back({"special-case",
                          fact + " Remove the special case, and make the general code give that answer.", source.path(),
                          line});
    if (questions.size() < 3)
      questions.push_back({"special-case", fact + " Is this a true rule, or a memorised answer?", source.path(), line});
    if (total >= kSpecificityOfMemorising) return failed_if(objections);
  }
  if (!questions.empty()) return review_if(questions);
  const auto copied = copied_values(repair, varied, *TRY(context.sides()));
  if (copied.empty()) return passed();
  CheckResult result = review_if(TRY(needless_guards(copied, repair)));
  result.caveats = {caveat_for(copied, context.task.project())};
  return result;
}

}  // namespace

Check special_case_check() {
  return {.id = "special-case",
          .stage = Stage::experiments,
          .order = 6,
          .run = check_special_case,
          .group = CheckGroup::behaviour_edits};
}

}  // namespace regreen
