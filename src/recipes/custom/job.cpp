#include "recipes/custom/job.h"

#include <algorithm>

#include "base/regex.h"
#include "base/shell.h"
#include "judge/file_roles.h"
#include "judge/reading.h"
#include "judge/strength.h"
#include "judge/test_files.h"
#include "propose/once.h"
#include "propose/outside_edit.h"
#include "propose/prompt.h"
#include "propose/saved_text.h"

namespace regreen::custom {
namespace {

constexpr std::size_t kMostMatchesListed = 10;
constexpr std::size_t kMostMatchesLocated = 2000;

}  // namespace

RunState::RunState(Manifest read, RecipeOptions given)
    : manifest(std::move(read)),
      options(std::move(given)),
      checks(commands_of(manifest.checks, options), options.timeout, manifest.may_rename_tests) {
  if (!options.example && !manifest.example.empty()) options.example = manifest.example;
}

Scope scope_of(const std::string& path, const RunState& shared, const Project& project) {
  Scope scope{.targets = {path}, .may_remove = shared.manifest.may_remove};
  Strings globs = shared.manifest.allow;
  append(globs, shared.options.allow);
  for (const auto& glob : globs) {
    const std::string from_root = project.from_root(filled_in(glob, project.shown(path), Quoting::none));
    // A file that is named outright may be a test.
    if (from_root != path)
      (contains(glob, "*") || glob.ends_with('/') ? scope.allowed : scope.targets).push_back(from_root);
  }
  return scope;
}

MigrationJob::MigrationJob(std::string path, FileOverlay base, RunState& shared, Workspace& workspace, Emit emit)
    : path_(std::move(path)),
      base_(std::move(base)),
      shared_(shared),
      manifest_(shared.manifest),
      workspace_(workspace),
      project_(workspace.project()),
      emit_(std::move(emit)),
      scope_(scope_of(path_, shared, project_)) {}

Result<Verdict> MigrationJob::prepare() {
  const bool is_verification = !base_.empty();
  // Read once, so that what lands can be held against exactly what was judged.
  for (const auto& path : scope_.targets) base_.try_emplace(path, TRY(project_.read(path, {})));
  Verdict verdict{.remaining = TRY(matches_in(path_, base_, kMostMatchesListed))};
  if (manifest_.match && verdict.complete() && !is_verification) return verdict;
  TRY(emit_(Progress{"running the checks"}));
  TRY(shared_.checks.take_baselines(workspace_, base_, path_, verdict));
  // With no pattern to say so, there is work unless a rewrite is all that the recipe has, and it finds none.
  const bool is_done = manifest_.match || (manifest_.prompt.empty() && !TRY(rewrite()) && !rewrite_failure_);
  if (!is_done && verdict.complete()) verdict.remaining = {{"recipe", "The file has not been migrated yet.", path_}};
  return verdict;
}

Result<TaskSubject> MigrationJob::subject() const {
  const std::string description = manifest_.prompt + "\n" + shared_.options.prompt.value_or("");
  return TaskSubject{TRY(matches_in(path_, base_, kMostMatchesLocated)), description, manifest_.may_remove};
}

Result<Findings> MigrationJob::matches_in(const std::string& path, const FileOverlay& overlay, std::size_t most) const {
  Findings findings;
  const std::string text = manifest_.match ? as_shown(TRY(project_.read(path, overlay)).value_or("")) : "";
  std::string_view found;
  for (std::size_t from = 0; manifest_.match && findings.size() < most && from < text.size() &&
                             manifest_.match->search_from(text, from, found);) {
    const auto at = static_cast<std::size_t>(found.data() - text.data());
    findings.push_back(
        {"match", fmt::format("`{}` is still there.", excerpt(trim(found), 100)), path, line_at(text, at)});
    from = whole_lines(text, {at, at + found.size()}).end;
  }
  return findings;
}

Result<Verdict> MigrationJob::judge(const ChangeSet& change) {
  Verdict verdict;
  if (rewrite_failure_) verdict.caveats.emplace_back("the rewrite command failed on this file");
  verdict.objections = read(change, verdict);
  if (!verdict.sound()) return verdict;
  const Findings matches = TRY(matches_in(new_place_of(path_, change), with_change(base_, change), kMostMatchesListed));
  TRY(emit_(Progress{"running the checks on the change"}));
  TRY(shared_.checks.judge(workspace_, base_, path_, change, verdict));
  if (verdict.evidence.empty() && verdict.complete())
    verdict.caveats.emplace_back("the recipe has no checks, so nothing was run");
  if (manifest_.match && matches.empty())
    verdict.evidence.emplace_back("nothing matches the recipe's pattern any more");
  verdict.score += 1 - static_cast<double>(matches.size()) / (kMostMatchesListed + 1);
  append(verdict.remaining, matches);
  return verdict;
}

Findings MigrationJob::read(const ChangeSet& change, Verdict& verdict) const {
  // A file that has moved is held against what it was.
  ChangeSet followed = change;
  if (const std::string moved = new_place_of(path_, change); moved != path_ && scope_.may_remove) {
    followed.at(moved).before = change.at(path_).before;
    followed.erase(path_);
  }
  ChangedFiles files = parse_change(followed);
  Findings findings = check_comments(files);
  ChangedFiles code;
  for (auto& file : files) {
    file.holds_tests = false;
    if (const auto error = new_syntax_error(file); error && file.after.language()->dynamic) findings.push_back(*error);
    is_test_file(file.path()) ? append(findings, check_assertions_kept(file)) : code.push_back(file);
  }
  const bool is_gone = change.contains(path_) && !change.at(path_).after;
  for (const auto& [path, file] : change) {
    if (!scope_.may_remove && file.after && trim(*file.after).empty() && !trim(file.before.value_or("")).empty())
      findings.push_back({"scope", "This file is now empty, which the recipe does not allow.", path});
    if (is_gone && scope_.is_target(path) && file.before && file.after && new_place_of(path_, change) == path_)
      findings.push_back({"scope", "This file was there already, so nothing may be moved onto it.", path});
  }
  append(findings, check_scope(followed, files, scope_));
  append(findings, check_harness(code, {}));
  if (is_gone && new_place_of(path_, change) == path_) verdict.caveats.emplace_back("the change deletes the file");
  return findings;
}

Result<std::optional<ChangeSet>> MigrationJob::rewrite() {
  TRY(emit_(Progress{"running the rewrite command"}));
  const std::string command = filled_in(manifest_.rewrite, project_.shown(path_), Quoting::for_shell);
  const TimeLimits limits{shared_.options.timeout.value_or(TimeLimits().total)};
  const OutsideEdit edit = TRY(edit_by_command(workspace_, Draft(project_, base_, scope_), command, "", limits));
  if (!edit.exit.ok()) {
    const std::string how = edit.exit.timed_out ? "ran out of time" : fmt::format("exited with {}", edit.exit.status);
    rewrite_failure_ = {"rewrite", fmt::format("The rewrite command {}, so its edits were discarded.", how), "", 0,
                        excerpt(edit.exit.output, 1500)};
  }
  if (!edit.discarded.empty())
    TRY(emit_(Notice{
        fmt::format("The rewrite command also changed {}, which `allow` does not name.", join(edit.discarded, ", "))}));
  return edit.change.empty() ? std::nullopt : std::optional(edit.change);
}

std::unique_ptr<Proposer> MigrationJob::rules() {
  if (manifest_.rewrite.empty()) return nullptr;
  return propose_once(
      [this] { return rewrite(); },
      [this] { return rewrite_failure_.value_or(Finding{"rewrite", "The rewrite command changed nothing."}); });
}

PromptSpec MigrationJob::prompt_spec() {
  return {
      .draft = Draft(project_, base_, scope_),
      .instructions = instructions_for("custom", shared_.options, {{"task", std::string(trim(manifest_.prompt))}}),
      .first_message = [this](const Draft& draft, const Findings& findings,
                              std::size_t byte_budget) { return first_message(draft, findings, byte_budget); },
  };
}

Result<std::string> MigrationJob::first_message(const Draft& draft, const Findings& findings,
                                                std::size_t byte_budget) const {
  Strings editable, commands;
  for (const auto* paths : {&scope_.targets, &scope_.allowed}) {
    for (const auto& path : *paths) editable.push_back(project_.shown(path));
  }
  std::string context, code;
  for (const auto& command : commands_of(manifest_.checks, shared_.options)) {
    commands.push_back(filled_in(command, editable.front(), Quoting::for_shell));
    for (const auto& path : files_named_by(commands.back(), project_, base_, false)) {
      const auto text = scope_.is_target(path) || context.size() > byte_budget / 4 ? Result<std::string>("")
                                                                                   : draft.peek(project_.shown(path));
      if (text && !text->empty()) context += file_section(project_.shown(path), *text, byte_budget / 6);
    }
  }
  for (const auto& path : scope_.targets) {
    if (const auto text = draft.read(project_.shown(path)))
      code += file_section(project_.shown(path) + " (edit this)", *text, byte_budget / 2);
  }
  const std::string checks = commands.empty() ? "" : fmt::format("These must pass: `{}`\n", join(commands, "`, `"));
  return printable(fmt::format("Migrate {}. You may edit: {}\n{}\n{}{}## What remains\n{}", editable.front(),
                               join(editable, ", "), checks, context, code,
                               findings_section(findings, project_, byte_budget / 6)));
}

}  // namespace regreen::custom
