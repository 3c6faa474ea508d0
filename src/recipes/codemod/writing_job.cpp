#include "recipes/codemod/writing_job.h"

#include <algorithm>

#include "judge/reading.h"
#include "judge/user_check.h"
#include "propose/once.h"
#include "propose/prompt.h"
#include "propose/saved_text.h"
#include "recipes/codemod/outputs.h"
#include "recipes/codemod/variations_file.h"
#include "workspace/diff.h"

namespace regreen::codemod {

WritingJob::WritingJob(Folder folder, RecipeOptions options, bool is_verification, Workspace& workspace, Emit emit)
    : folder_(std::move(folder)),
      options_(std::move(options)),
      is_verification_(is_verification),
      workspace_(workspace),
      project_(workspace.project()),
      emit_(std::move(emit)),
      node_(workspace, folder_.codemod_path, options_.timeout),
      trials_(project_, folder_, node_) {}

Result<> WritingJob::gather() {
  if (!trials_.samples().empty()) return {};
  TRY(emit_(Progress{"reading the example"}));
  runner_ = TRY(runner_for(workspace_, folder_));
  TRY(trials_.gather(options_.corpus));
  return folder_.variations ? trials_.take_variations(*folder_.variations) : Result<>();
}

Result<std::optional<Pause>> WritingJob::preflight(const Ask& ask) {
  TRY(gather());
  if (folder_.variations || !ask) return std::nullopt;
  const std::string path = folder_.inside(kVariationsFile);
  const std::string proposed = TRY(trials_.ask_for_variations(ask));
  Pause pause{
      {{path, {std::nullopt, proposed}}},
      fmt::format("Look over the variations in {}, and then give the same command again.", project_.shown(path))};
  if (options_.skips_review) {
    ask_ = ask;
    new_variations_ = proposed;
  } else if (options_.reviewer) {
    // The person edits the file itself, so whatever becomes of this run, their edits stay.
    TRY(workspace_.release());
    folder_.variations = TRY(options_.reviewer(project_.shown(path), proposed));
  }
  if (!new_variations_ && !folder_.variations) return pause;
  TRY(trials_.take_variations(folder_.variations.value_or(proposed)));
  return std::nullopt;
}

Result<Verdict> WritingJob::prepare() {
  TRY(gather());
  if (!folder_.codemod || is_verification_)
    return Verdict{.remaining = {{"codemod", "The codemod has yet to be written.", folder_.codemod_path}}};
  Verdict verdict = TRY(judge_codemod(as_shown(*folder_.codemod)));
  lacking_ = verdict.complete() ? *verdict.finished : ChangeSet();
  if (!lacking_.empty())
    verdict.remaining = {{"codemod", "The codemod is right, and lacks only its formatting, fixtures or test."}};
  return verdict;
}

Result<Verdict> WritingJob::judge(const ChangeSet& change) {
  const auto own = change.find(folder_.codemod_path);
  if (own == change.end()) return judge_codemod(as_shown(folder_.codemod.value_or("")));
  const Findings objections = is_verification_ ? Findings() : check_comments(parse_change({*own}));
  return objections.empty() ? judge_codemod(as_shown(own->second.after.value_or("")))
                            : Verdict{.objections = objections};
}

Result<Verdict> WritingJob::judge_codemod(const std::string& text) {
  Verdict verdict;
  const std::string fixed = TRY(check_statically(text, verdict));
  TRY(emit_(Progress{"running the codemod"}));
  const Application application = TRY(node_.apply(fixed, trials_.samples()));
  check_outputs(application, verdict);
  if (verdict.complete()) TRY(finish(fixed, application.results, verdict));
  return verdict;
}

Result<std::string> WritingJob::check_statically(const std::string& text, Verdict& verdict) {
  TRY(emit_(Progress{"checking types and style"}));
  const Checked checked = TRY(node_.check(text, !is_verification_));
  if (!checked.crashes.empty())
    return fail(ErrorKind::environment, "cannot check {}: {}", project_.shown(folder_.codemod_path),
                join(checked.crashes, "; "));
  const auto lines = lines_of(checked.codemod);
  for (const auto& [tool, line, message] : checked.problems) {
    // Formatting has moved the lines, so the line itself is given.
    const std::string code = line > 0 && line <= std::ssize(lines) ? std::string(trim(lines[line - 1])) : "";
    verdict.remaining.push_back(
        {tool, fmt::format("{}: {}", tool, message), folder_.codemod_path, checked.codemod == text ? line : 0, code});
  }
  const auto type_errors = std::ranges::count(checked.problems, "tsc", &Problem::tool);
  verdict.figures = {{"type_errors", type_errors}, {"lint_errors", std::ssize(checked.problems) - type_errors}};
  for (const auto& why : checked.skipped) verdict.caveats.push_back("not checked: " + why);
  return checked.codemod;
}

void WritingJob::check_outputs(const Application& application, Verdict& verdict) const {
  Findings faults;
  if (!application.error.empty())
    faults.push_back({"output", "The codemod does not load.", folder_.codemod_path, 0, application.error});
  for (std::size_t i = 0; i < application.results.size(); ++i) {
    if (const auto fault = fault_in(trials_.samples()[i], application.results[i], trials_.example()))
      faults.push_back(*fault);
  }
  const auto right = std::max<std::ptrdiff_t>(0, std::ssize(application.results) - std::ssize(faults));
  verdict.score = static_cast<double>(right + (verdict.remaining.empty() ? 1 : 0)) /
                  static_cast<double>(trials_.samples().size() + 1);
  verdict.figures.insert({{"samples", trials_.samples().size()}, {"samples_right", right}});
  verdict.remaining.insert(verdict.remaining.begin(), faults.begin(), faults.end());
}

Result<> WritingJob::finish(const std::string& text, const std::vector<Transformed>& results, Verdict& verdict) {
  ChangeSet files;
  Strings tests = folder_.tests;
  if (!is_verification_) {
    const Samples fixtures = new_fixtures(folder_, trials_.samples(), results);
    files = files_of(fixtures, TRY(node_.apply(text, fixtures)).results);
    const std::string saved = TRY(as_saved(text, folder_.codemod.value_or("")));
    if (saved != folder_.codemod) files[folder_.codemod_path] = {folder_.codemod, saved};
    if (new_variations_) files[folder_.inside(kVariationsFile)] = {std::nullopt, new_variations_};
    if (const std::string test = folder_.inside(runner_.test_name); !has(tests, test)) {
      files[test] = {std::nullopt, test_text(runner_, folder_)};
      tests.push_back(test);
    }
    verdict.finished = files;
  }
  TRY(emit_(Progress{"running its tests"}));
  if (!tests.empty()) verdict.remaining = TRY(run_tests_in(workspace_, with_change({}, files), runner_, tests));
  if (!verdict.complete()) return {};
  TRY(account_for(results, verdict));
  if (!tests.empty()) verdict.evidence.push_back(fmt::format("its tests pass with `{}`", runner_.command));
  return run_user_checks(workspace_, with_change({}, files), options_.checks, {folder_.codemod_path}, options_.timeout,
                         verdict);
}

Result<> WritingJob::account_for(const std::vector<Transformed>& results, Verdict& verdict) const {
  std::size_t confirmed = 0, untouched = 0;
  Strings unconfirmed, passed_over;
  ChangeSet exhibits;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Sample& sample = trials_.samples()[i];
    const bool is_changed = results[i].output != sample.text;
    // What a model expected is not confirmed until a person has seen it.
    const bool is_confirmed = sample.expected && (sample.origin != Origin::variation || !ask_);
    if (is_changed && sample.origin != Origin::fixture && !contains(sample.text, "\r"))
      exhibits[sample.origin == Origin::corpus ? sample.name : sample.name + sample.extension] = {sample.text,
                                                                                                  results[i].output};
    if (sample.must_stay())
      ++untouched;
    else if (!is_changed)
      passed_over.push_back(sample.name);
    else if (is_confirmed)
      ++confirmed;
    else
      unconfirmed.push_back(sample.name);
  }
  verdict.exhibit = TRY(unified_diff(exhibits));
  verdict.evidence = {fmt::format("it gives the expected output for {}", count_of(confirmed, "input")),
                      "every output parses, keeps its bindings and comments, and stays as it is in a second run",
                      fmt::format("it leaves alone the {} that must not change", count_of(untouched, "file"))};
  if (!unconfirmed.empty()) verdict.caveats.push_back("nobody has confirmed the output for " + join(unconfirmed, ", "));
  if (!passed_over.empty()) verdict.caveats.push_back("it does not change " + join(passed_over, ", "));
  if (!trials_.dropped().empty())
    verdict.caveats.push_back("left out, since they do not parse: " + join(trials_.dropped(), ", "));
  if (!folder_.variations && !new_variations_)
    verdict.caveats.push_back(fmt::format("there is no {}, so only mechanical variations were tried", kVariationsFile));
  return {};
}

std::unique_ptr<Proposer> WritingJob::rules() {
  return lacking_.empty()
             ? nullptr
             : propose_once([this] { return Result<std::optional<ChangeSet>>(lacking_); }, [] { return Finding(); });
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
  // Variations that nobody has reviewed may be what the last conversation failed on.
  if (conversations_++ > 0 && ask_) {
    new_variations_ = TRY(trials_.ask_for_variations(ask_));
    TRY(trials_.take_variations(*new_variations_));
    if (so_far) findings = TRY(judge_codemod(*so_far)).findings();
  }
  Samples shown = trials_.samples();
  std::erase_if(shown,
                [](const Sample& one) { return one.origin != Origin::variation && one.origin != Origin::fixture; });
  const std::string variations =
      shown.empty() ? "" : "## Variations\n" + excerpt(blocks_of(shown), byte_budget / 2) + "\n";
  std::string start = fmt::format("Write {}.\n\n{}{}", name, task_section(folder_), variations);
  if (!so_far) return start;
  return start + file_section(name + " (edit this)", *so_far, byte_budget / 3) + "## What is wrong with it\n" +
         findings_section(findings, project_, byte_budget / 5);
}

}  // namespace regreen::codemod
