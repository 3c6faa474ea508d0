#include "recipes/codemod/applying_job.h"

#include <algorithm>

#include "propose/once.h"
#include "propose/prompt.h"
#include "propose/saved_text.h"
#include "recipes/codemod/kept_names.h"
#include "recipes/codemod/local_modules.h"
#include "recipes/codemod/multiset.h"
#include "recipes/codemod/outputs.h"
#include "recipes/codemod/sample_set.h"
#include "workspace/diff.h"

namespace regreen::codemod {

RunState::RunState(Folder read, RecipeOptions given)
    : folder(std::move(read)), options(std::move(given)), leftovers(folder) {}

ApplyingJob::ApplyingJob(RunState& state, TaskContext& task)
    : path_(task.task().files.front()),
      state_(state),
      task_(task),
      project_(task.project()),
      node_(state.nodes.in(task.workspace(), state.folder.codemod_path, state.options.timeout)) {}

Result<Transformed> ApplyingJob::transform(const std::string& text) {
  const bool example_keeps_comments = without(example_.outline.comments, example_.expected_outline.comments).empty();
  const Application application =
      TRY(node_.apply(decoded(*state_.folder.codemod), {{.origin = Origin::corpus, .text = text, .path = path_}},
                      example_keeps_comments));
  if (application.error.empty()) return application.results.at(0);
  return fail(ErrorKind::usage, "{} does not load: {}", project_.shown(state_.folder.codemod_path), application.error);
}

std::string ApplyingJob::with_names_kept(const std::string& text, const Outline& outline) const {
  if (!outline.error.empty() || outline.shape.empty()) return text;
  Edits repairs;
  for (auto& damage : name_damage(before_, outline, example_)) {
    if (damage.repair) repairs.push_back(std::move(*damage.repair));
  }
  return apply_edits(text, std::move(repairs));
}

Result<Verdict> ApplyingJob::prepare() {
  saved_ = TRY(task_.pin(path_));
  const std::string text = decoded(saved_.value_or(""));
  example_ = TRY(checked_example(project_, state_.folder, node_));
  before_ = TRY(node_.outline(path_, text));
  if (!before_.error.empty())
    return fail(ErrorKind::environment, "{} does not parse as it is: {}", project_.shown(path_), before_.error);
  transformed_ = TRY(transform(text));
  transformed_.output = with_names_kept(transformed_.output, transformed_.outline);
  Verdict verdict{.remaining = state_.leftovers.find(path_, text, transformed_.reports)};
  leftovers_before_ = verdict.remaining.size();
  if (!transformed_.error.empty())
    verdict.remaining.push_back({"codemod", "The codemod fails on this file.", path_, 0, transformed_.error});
  if (verdict.complete() && transformed_.output != text)
    verdict.remaining = {{"codemod", "The file has not been migrated yet.", path_}};
  if (verdict.complete()) return verdict;
  const Verdict baseline = TRY(judge_baseline(task_, checks()));
  append(verdict.remaining, baseline.remaining);
  verdict.tests = baseline.tests;
  return verdict;
}

Checks ApplyingJob::checks() {
  Checks checks = checks_for(
      {CheckGroup::test_edits},
      {{.id = "output", .stage = Stage::syntax, .run = [this](CheckContext& context) { return check_output(context); }},
       {.id = "leftover", .stage = Stage::structure, .run = [this](CheckContext& context) {
          return check_leftover(context);
        }}});
  // Only leftovers may remain in a part that lands.
  for (auto& check : checks) {
    if (check.id != "tests") continue;
    check.run = [run = check.run](CheckContext& context) -> Result<CheckResult> {
      CheckResult result = TRY(run(context));
      if (!result.findings.empty() && !context.proposal.is_baseline) result.outcome = CheckOutcome::failed;
      return result;
    };
  }
  // The `output` check uses the project's own parser, which is more reliable than our grammar.
  std::erase_if(checks, [](const Check& check) { return check.id == "syntax"; });
  return checks;
}

std::string ApplyingJob::text_after(const ChangeSet& change) const {
  return decoded((change.contains(path_) ? change.at(path_).after : saved_).value_or(""));
}

Result<const Outline*> ApplyingJob::outline_after(CheckContext& context) {
  return context.memo.get<Outline>([&] { return node_.outline(path_, text_after(context.change)); });
}

Result<CheckResult> ApplyingJob::check_output(CheckContext& context) {
  const Outline& after = *TRY(outline_after(context));
  if (const auto damage =
          after.error.empty() ? describe_breakage(before_, after, example_) : "does not parse: " + after.error)
    return failed_if({{"output", fmt::format("The changed file {}.", *damage), path_}});
  const std::string missing = missing_module(project_, path_, decoded(saved_.value_or("")), text_after(context.change));
  if (!missing.empty())
    return failed_if({{"output", fmt::format("The changed file imports `{}`, which is not there.", missing), path_}});
  // A file with no bindings or comments passes the check above however much of it is gone.
  const bool codemod_empties_file = transformed_.error.empty() && trim(transformed_.output).empty();
  if (trim(text_after(context.change)).empty() && !codemod_empties_file)
    return failed_if({{"output", "The changed file is empty or gone. Keep its code.", path_}});
  CheckResult result = passed({"it parses, and keeps its bindings and comments"});
  if (task_.criteria().tests.empty()) result.caveats = {"no command was given with --test or --check"};
  if (!task_.task().given && context.change.contains(path_)) TRY(format(context, result));
  return result;
}

Result<> ApplyingJob::format(CheckContext& context, CheckResult& result) {
  const std::string text = text_after(context.change);
  const Formatted formatted = TRY(node_.format(path_, decoded(saved_.value_or("")), text));
  if (!formatted.failure.empty())
    result.caveats.push_back("not formatted, since Prettier failed: " + formatted.failure);
  if (formatted.text == text) return {};
  // Prettier indents CSS and the like within template strings, and its plugins may do anything.
  const Outline outline = TRY(node_.outline(path_, formatted.text));
  const auto bytes = encoded_like(formatted.text, saved_.value_or(""));
  if (!bytes || !outline.error.empty() || describe_breakage(before_, outline, example_)) {
    result.caveats.emplace_back("not formatted, since Prettier would change more than the layout");
    return {};
  }
  result.final_change = context.change;
  result.final_change->at(path_).after = *bytes;
  return {};
}

Result<CheckResult> ApplyingJob::check_leftover(CheckContext& context) {
  const std::string text = text_after(context.so_far.final_change.value_or(context.change));
  const Transformed again = TRY(transform(text));
  // A place that the codemod reported and no longer finds is half changed, as a renamed call with its old arguments.
  const Findings reported = Leftovers::reported(transformed_.reports, path_);
  const bool is_codemods_own = text_after(context.change) == transformed_.output;
  if (is_codemods_own && reported.size() > Leftovers::reported(again.reports, path_).size()) return failed_if(reported);
  Findings left = state_.leftovers.find(path_, text, again.reports);
  // A second run may undo what with_names_kept() has mended, which is no work to be done.
  if (left.empty() && again.error.empty() && again.output != text && again.outline.error.empty() &&
      again.outline.shape != TRY(outline_after(context))->shape &&
      name_damage(before_, again.outline, example_).empty()) {
    const std::string diff = TRY(unified_diff({{path_, {text, again.output}}}));
    left.push_back({"leftover", "The codemod would still change this file.", path_, 0, diff});
  }
  // A part may land, but not an edit that leaves as much work as there was.
  CheckResult result = is_codemods_own || left.size() < leftovers_before_ ? unfinished_if(left) : failed_if(left);
  result.score = 1.0 / static_cast<double>(left.size() + 1);
  return result;
}

std::unique_ptr<Proposer> ApplyingJob::rules() {
  return propose_once(
      [this]() -> Result<std::optional<ChangeSet>> {
        if (!transformed_.error.empty() || transformed_.output == decoded(*saved_)) return std::nullopt;
        const std::string after = TRY(encoded_like(transformed_.output, *saved_));
        return ChangeSet{{path_, {saved_, after}}};
      },
      [] { return Finding{"codemod", "The codemod does not change this file."}; });
}

PromptSpec ApplyingJob::prompt_spec() {
  const auto first_message = [this](const Draft& draft, const Findings& findings,
                                    std::size_t byte_budget) -> Result<std::string> {
    const std::string name = project_.shown(path_);
    return fmt::format("The codemod for this migration got {} wrong, so finish it by hand.\n\n{}## What remains\n{}",
                       name, file_section(name + " (edit this)", TRY(draft.read(name)), byte_budget * 2 / 3),
                       findings_section(findings, project_, byte_budget / 6));
  };
  return {.draft = Draft(project_, {{path_, saved_}}, {.targets = {path_}}),
          .instructions = instructions_for("custom", state_.options, {{"task", task_section(state_.folder)}}),
          .first_message = first_message};
}

}  // namespace regreen::codemod
