#include "recipes/codemod/writing_job.h"

#include <algorithm>

#include "base/assets.h"
#include "base/regex.h"
#include "propose/once.h"
#include "propose/prompt.h"
#include "propose/saved_text.h"
#include "recipes/codemod/gaps.h"
#include "recipes/codemod/outputs.h"
#include "recipes/codemod/rules/codemod_text.h"
#include "recipes/codemod/variations_file.h"
#include "workspace/diff.h"

namespace regreen::codemod {

WritingJob::WritingJob(Folder folder, RecipeOptions options, TaskContext& task)
    : folder_(std::move(folder)),
      options_(std::move(options)),
      is_verification_(task.task().given.has_value()),
      task_(task),
      project_(task.project()),
      node_(task.workspace(), folder_.codemod_path, options_.timeout),
      sample_set_(project_, folder_, node_) {}

Result<> WritingJob::gather() {
  if (!sample_set_.samples().empty()) return {};
  TRY(task_.show_progress("reading the example"));
  runner_ = TRY(runner_for(task_.workspace(), folder_));
  TRY(sample_set_.gather(options_.corpus));
  return folder_.variations ? sample_set_.take_variations(*folder_.variations) : Result<>();
}

Result<std::optional<Pause>> WritingJob::preflight(const Ask& ask) {
  TRY(gather());
  has_model_ = static_cast<bool>(ask);
  if (folder_.variations || (!ask && options_.skips_review)) return std::nullopt;
  const std::string path = folder_.inside(kVariationsFile);
  std::string proposed = ask ? TRY(sample_set_.ask_for_variations(ask)) : variations_text({});
  const std::string questions = options_.skips_review ? "" : TRY(questions_for_review(proposed));
  if (!ask && questions.empty()) return std::nullopt;
  proposed += questions;
  Pause pause{
      {{path, {std::nullopt, proposed}}},
      fmt::format("Look over the variations in {}, and then give the same command again.", project_.shown(path))};
  if (options_.skips_review) {
    ask_ = ask;
    new_variations_ = proposed;
  } else if (options_.reviewer) {
    // The user edits the real file, so their edits stay even if this run fails.
    TRY(task_.workspace().release());
    folder_.variations = TRY(options_.reviewer(project_.shown(path), proposed));
  }
  if (!new_variations_ && !folder_.variations) return pause;
  TRY(sample_set_.take_variations(folder_.variations.value_or(proposed)));
  return std::nullopt;
}

// What the example and the variations leave open.
Result<std::string> WritingJob::questions_for_review(const std::string& variations) {
  if (folder_.codemod) return "";
  TRY(sample_set_.take_variations(variations));
  const Samples& samples = sample_set_.samples();
  const DerivedCodemod derived = TRY(derive_codemod(samples, folder_.description, node_));
  if (!derived.obstacle.empty() && !has_model_) return "";
  const std::string choices =
      derived.obstacle.empty() ? choices_text(derived.open_choices, sample_set_.example().extension) : "";
  TRY(sample_set_.take_variations(variations + choices));
  return choices + gaps_text(names_without_sample(folder_.description, samples), forms_in_corpus(samples));
}

Result<Verdict> WritingJob::prepare() {
  TRY(gather());
  if (!folder_.codemod || is_verification_)
    return Verdict{.remaining = {{"codemod", "The codemod has yet to be written.", folder_.codemod_path}}};
  Verdict verdict = TRY(judge_text(folder_.codemod));
  missing_files_ = verdict.complete() ? *verdict.final_change : ChangeSet();
  if (!missing_files_.empty())
    verdict.remaining = {{"codemod", "The codemod is right, and lacks only its formatting, fixtures or test."}};
  return verdict;
}

Checks WritingJob::checks() {
  const auto bound = [this](auto check) {
    return [=, this](CheckContext& context) { return (this->*check)(context); };
  };
  Checks checks =
      checks_for({}, {{.id = "output", .stage = Stage::tests, .run = bound(&WritingJob::check_outputs)},
                      {.id = "tsc",
                       .stage = Stage::tests,
                       .order = 1,
                       .run = bound(&WritingJob::check_statically),
                       .runs_user_tools = true},
                      {.id = "tests", .stage = Stage::experiments, .run = bound(&WritingJob::check_generated_tests)}});
  // Skip `syntax`, since the project's own tools parse the codemod. `verify` also skips the checks of comments: it
  // judges the whole codemod, so no comment in it counts as newly added.
  std::erase_if(checks, [&](const Check& check) {
    return check.id == "syntax" || (is_verification_ && (check.stage == Stage::text || check.id == "suppression"));
  });
  return checks;
}

Result<Verdict> WritingJob::judge_text(const Content& text) {
  return run_checks(
      task_, checks(),
      {text != folder_.codemod ? ChangeSet{{folder_.codemod_path, {folder_.codemod, text}}} : ChangeSet()});
}

Result<const WritingJob::Candidate*> WritingJob::candidate(CheckContext& context) {
  return context.memo.get<Candidate>([&]() -> Result<Candidate> {
    const auto own = context.change.find(folder_.codemod_path);
    Candidate made{decoded((own != context.change.end() ? own->second.after : folder_.codemod).value_or(""))};
    TRY(task_.show_progress("checking types and style"));
    made.checked = TRY(node_.check(made.text, !is_verification_));
    if (!made.checked.crashes.empty())
      return fail(ErrorKind::environment, "cannot check {}: {}", project_.shown(folder_.codemod_path),
                  join(made.checked.crashes, "; "));
    TRY(exempt_derived_code(made));
    TRY(task_.show_progress("running the codemod"));
    made.application = TRY(node_.apply(made.checked.codemod, sample_set_.samples()));
    return made;
  });
}

// The rules cannot write in each project's style, so a comment turns off the ESLint rules that their own lines break.
Result<> WritingJob::exempt_derived_code(Candidate& made) {
  static const Regex rule_name(R"(\(([\w@/-]+)\)$)");
  const std::size_t helpers = derived_.text.find(kHelpersHeading);
  if (helpers == std::string::npos || !made.text.ends_with(derived_.text.substr(helpers))) return {};
  std::string text = made.checked.codemod;
  const std::size_t start = made.text == derived_.text ? 0 : text.find(trim(kHelpersHeading));
  std::set<std::string> rules;
  for (const auto& [tool, line, message] : made.checked.problems) {
    if (std::string rule; tool == "eslint" && line >= line_at(text, start) && rule_name.search(message, &rule))
      rules.insert(rule);
  }
  if (rules.empty() || start == std::string::npos) return {};
  const std::string list = join({rules.begin(), rules.end()}, ",\n  ");
  made.checked = TRY(node_.check(text.insert(start, fmt::format("/* eslint-disable\n  {} */\n", list)), true));
  made.checked.skipped.push_back("ESLint's " + join({rules.begin(), rules.end()}, ", ") + ", in the generated code");
  return {};
}

Result<CheckResult> WritingJob::check_outputs(CheckContext& context) {
  const Application& application = TRY(candidate(context))->application;
  Findings wrong;
  if (!application.error.empty())
    wrong.push_back({"output", "The codemod does not load.", folder_.codemod_path, 0, application.error});
  for (std::size_t i = 0; i < application.results.size(); ++i) {
    if (const auto finding = check_output(sample_set_.samples()[i], application.results[i], sample_set_.example()))
      wrong.push_back(*finding);
  }
  const auto right = std::max<std::ptrdiff_t>(0, std::ssize(application.results) - std::ssize(wrong));
  // The rules' reading is a guess. A model can read the description, so it decides where a variation depends on it.
  const bool is_derived = TRY(candidate(context))->text == derived_.text;
  const std::vector<Choice> guesses = is_derived ? derived_.open_choices : std::vector<Choice>();
  for (const auto& choice : guesses) {
    if (!derived_.is_disputed || !has_model_) break;
    wrong.push_back({"output",
                     fmt::format("The codemod assumes that {}. The example also fits if {}. Decide by the description, "
                                 "and state the decision in a comment at the top.",
                                 choice.taken(), choice.other()),
                     folder_.codemod_path});
  }
  CheckResult result = unfinished_if(wrong);
  result.score = static_cast<double>(right) / static_cast<double>(sample_set_.samples().size() + 1);
  result.figures = {{"samples", sample_set_.samples().size()}, {"samples_right", right}};
  if (!wrong.empty()) return result;
  TRY(describe(application.results, result));
  for (const auto& choice : guesses)
    result.caveats.push_back(
        fmt::format("it assumes that {}; the example also fits if {}", choice.taken(), choice.other()));
  return result;
}

Result<CheckResult> WritingJob::check_statically(CheckContext& context) {
  const auto& [text, checked, application] = *TRY(candidate(context));
  const auto lines = lines_of(checked.codemod);
  Findings findings;
  for (const auto& [tool, line, message] : checked.problems) {
    // Formatting may have changed the line numbers, so the finding quotes the line's code.
    const std::string code = line > 0 && line <= std::ssize(lines) ? std::string(trim(lines[line - 1])) : "";
    findings.push_back(
        {tool, fmt::format("{}: {}", tool, message), folder_.codemod_path, checked.codemod == text ? line : 0, code});
  }
  CheckResult result = unfinished_if(findings);
  if (findings.empty()) result.score = 1 / static_cast<double>(sample_set_.samples().size() + 1);
  const auto type_errors = std::ranges::count(checked.problems, "tsc", &Problem::tool);
  result.figures = {{"type_errors", type_errors}, {"lint_errors", std::ssize(checked.problems) - type_errors}};
  for (const auto& why : checked.skipped) result.caveats.push_back("not checked: " + why);
  return result;
}

// Adds the fixtures and the test that the codemod comes with, and runs its tests.
Result<CheckResult> WritingJob::check_generated_tests(CheckContext& context) {
  const std::string& text = TRY(candidate(context))->checked.codemod;
  const std::vector<Transformed>& results = TRY(candidate(context))->application.results;
  ChangeSet files;
  Strings tests = folder_.tests;
  if (!is_verification_) {
    const Samples fixtures = new_fixtures(folder_, sample_set_.samples(), results);
    files = files_of(fixtures, TRY(node_.apply(text, fixtures)).results);
    const std::string saved = TRY(encoded_like(text, folder_.codemod.value_or("")));
    if (saved != folder_.codemod) files[folder_.codemod_path] = {folder_.codemod, saved};
    if (new_variations_) files[folder_.inside(kVariationsFile)] = {std::nullopt, new_variations_};
    if (const std::string test = folder_.inside(runner_.test_file_name); !has(tests, test)) {
      files[test] = {std::nullopt, test_text(runner_, folder_)};
      tests.push_back(test);
    }
  }
  TRY(task_.show_progress("running its tests"));
  CheckResult result = unfinished_if(
      tests.empty() ? Findings() : TRY(run_tests_in(task_.workspace(), with_change({}, files), runner_, tests)));
  if (!tests.empty()) result.evidence = {fmt::format("its tests pass with `{}`", runner_.command)};
  if (!is_verification_) result.final_change = files;
  return result;
}

Result<> WritingJob::describe(const std::vector<Transformed>& results, CheckResult& result) const {
  std::size_t confirmed = 0, untouched = 0;
  Strings unconfirmed, unchanged_inputs, misprinted;
  ChangeSet exhibits;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Sample& sample = sample_set_.samples()[i];
    const bool is_changed = results[i].output != sample.text;
    // What a model expected is not confirmed until a person has seen it.
    const bool is_confirmed = sample.expected && (sample.origin != Origin::variation || !ask_);
    if (is_changed && sample.origin != Origin::fixture && !contains(sample.text, "\r"))
      exhibits[sample.origin == Origin::corpus ? sample.name : sample.name + sample.extension] = {sample.text,
                                                                                                  results[i].output};
    if (results[i].has_printer_damage) misprinted.push_back(sample.name);
    if (sample.must_stay())
      ++untouched;
    else if (!is_changed)
      unchanged_inputs.push_back(sample.name);
    else if (is_confirmed)
      ++confirmed;
    else
      unconfirmed.push_back(sample.name);
  }
  result.exhibit = TRY(unified_diff(exhibits));
  result.evidence = {fmt::format("it gives the expected output for {}", count_of(confirmed, "input")),
                     "every output parses, keeps its bindings and comments, and stays as it is in a second run",
                     fmt::format("it leaves alone the {} that must not change", count_of(untouched, "file"))};
  if (!unconfirmed.empty()) result.caveats.push_back("nobody has confirmed the output for " + join(unconfirmed, ", "));
  if (!unchanged_inputs.empty()) result.caveats.push_back("it does not change " + join(unchanged_inputs, ", "));
  if (!misprinted.empty())
    result.caveats.push_back("plain jscodeshift misprints what `regreen migrate` mends in " + join(misprinted, ", "));
  if (!sample_set_.dropped().empty())
    result.caveats.push_back("left out, since they do not parse: " + join(sample_set_.dropped(), ", "));
  if (const Strings names = names_without_sample(folder_.description, sample_set_.samples()); !names.empty())
    result.caveats.push_back(fmt::format("no sample has `{}`, which the description names", join(names, "`, `")));
  if (!folder_.variations && !new_variations_)
    result.caveats.push_back(fmt::format("there is no {}, so only mechanical variations were tried", kVariationsFile));
  return {};
}

std::unique_ptr<Proposer> WritingJob::rules() {
  const auto propose = [this]() -> Result<std::optional<ChangeSet>> {
    if (!missing_files_.empty()) return missing_files_;
    // A codemod that is there may have a person's work in it.
    if (folder_.codemod) return std::nullopt;
    TRY(task_.show_progress("deriving the codemod"));
    derived_ = TRY(derive_codemod(sample_set_.samples(), folder_.description, node_));
    if (derived_.text.empty() || (!derived_.obstacle.empty() && !has_model_)) return std::nullopt;
    return ChangeSet{{folder_.codemod_path, {std::nullopt, derived_.text}}};
  };
  return propose_once(propose, [this] {
    const std::string why =
        folder_.codemod ? fmt::format("The rules replace no codemod. Delete {} to have them write it again.",
                                      project_.shown(folder_.codemod_path))
                        : fmt::format("The rules cannot derive a codemod from this example: {}.", derived_.obstacle);
    return Finding{"codemod", why + " Otherwise it takes a model; run `regreen doctor` for details.", "", 0,
                   derived_.difference};
  });
}

PromptSpec WritingJob::prompt_spec() {
  return {
      .draft = Draft(project_, {{folder_.codemod_path, folder_.codemod}}, {.targets = {folder_.codemod_path}}),
      .instructions = instructions_for("codemod", options_),
      .first_message = [this](const Draft& draft, const Findings& findings,
                              std::size_t byte_budget) { return first_message(draft, findings, byte_budget); },
  };
}

Result<std::string> WritingJob::first_message(const Draft& draft, Findings findings, std::size_t byte_budget) {
  const std::string name = project_.shown(folder_.codemod_path);
  const auto so_far = draft.read(name);
  // The last conversation may have failed on a wrong, unreviewed variation, so ask for new variations.
  if (conversations_++ > 0 && ask_) {
    new_variations_ = TRY(sample_set_.ask_for_variations(ask_));
    TRY(sample_set_.take_variations(*new_variations_));
    if (so_far) findings = TRY(judge_text(*so_far)).feedback();
  }
  Samples shown = sample_set_.samples();
  std::erase_if(shown, [](const Sample& sample) {
    return sample.origin != Origin::variation && sample.origin != Origin::fixture;
  });
  const std::string variations =
      shown.empty() ? "" : "## Variations\n" + excerpt(blocks_of(shown), byte_budget / 2) + "\n";
  std::string start = fmt::format("Write {}.\n\n{}{}", name, task_section(folder_), variations);
  if (!so_far) return start;
  if (contains(*so_far, kHelpersHeading)) start += asset("codemod/prompt/draft.md");
  return start + file_section(name + " (edit this)", *so_far, byte_budget / 2) + "## What is wrong with it\n" +
         findings_section(findings, project_, byte_budget / 5);
}

}  // namespace regreen::codemod
