#include "recipes/custom/checks.h"

#include <algorithm>
#include <future>

#include "base/shell.h"
#include "judge/baseline.h"
#include "judge/canary.h"
#include "judge/outcomes.h"

namespace regreen::custom {
namespace {

Findings failures_in(const TestReport& report, const std::string& command) {
  if (!report.runners.empty() || report.green()) return failures_of(report);
  return {{"check", fmt::format("`{}` {}.", command, report.exit.timed_out ? "did not end in time" : "fails"), "", 0,
           excerpt(report.exit.output, 4000)}};
}

void add_tests(Verdict& verdict, const TestReport& report) {
  if (report.runners.empty()) return;
  const Tally sum = verdict.tests.value_or(Tally());
  const Tally more = report.tally();
  verdict.tests = {sum.passed + more.passed, sum.failed + more.failed, sum.skipped + more.skipped};
}

}  // namespace

Strings commands_of(Strings commands, const RecipeOptions& options) {
  if (!trim(options.test).empty()) commands.push_back(command_with(options.test, "{file}"));
  append(commands, options.checks);
  return commands;
}

std::string new_place_of(const std::string& path, const ChangeSet& change) {
  if (!change.contains(path) || change.at(path).after) return path;
  const auto is_new = [](const auto& file) { return !file.second.before; };
  return std::ranges::count_if(change, is_new) == 1 ? std::ranges::find_if(change, is_new)->first : path;
}

std::vector<Checks::Check> Checks::commands_for(const Project& project, const std::string& path,
                                                const ChangeSet& change) const {
  std::vector<Check> commands;
  for (const auto& command : commands_) {
    commands.push_back({filled_in(command, project.shown(path), Quoting::for_shell),
                        filled_in(command, project.shown(new_place_of(path, change)), Quoting::for_shell)});
  }
  return commands;
}

// Changes land only after confirm(), and before any other call.
void Checks::forget_outdated_baselines(const Project& project) {
  const std::scoped_lock guard(mutex_);
  for (const auto& [path, content] : std::exchange(before_landing_, {})) {
    if (const auto now = project.read(path, {}); !now || *now != content) baselines_.clear();
  }
}

// Must come before any run, which in place would swap files of the tree.
Checks::Base Checks::base_of(const Project& project, const FileOverlay& overlay) {
  forget_outdated_baselines(project);
  FileOverlay differences = overlay;
  std::erase_if(differences, [&](const auto& file) {
    const auto now = project.read(file.first, {});
    return now && *now == file.second;
  });
  return {overlay, differences};
}

Result<std::shared_ptr<const TestReport>> Checks::baseline(Workspace& workspace, const Base& base,
                                                           const std::string& command, const std::string& path) {
  const std::pair key(command, base.differences);
  if (const std::scoped_lock guard(mutex_); baselines_.contains(key)) return baselines_.at(key);
  TestSession session(workspace, command, timeout_);
  TestReport report = TRY(take_baseline(session, base.overlay, {path})).report;
  if (report.green()) report.exit.output.clear();
  const std::scoped_lock guard(mutex_);
  return baselines_[key] = std::make_shared<const TestReport>(std::move(report));
}

Result<> Checks::take_baselines(Workspace& workspace, const FileOverlay& base, const std::string& path,
                                Verdict& verdict) {
  const Base start = base_of(workspace.project(), base);
  for (const auto& command : commands_for(workspace.project(), path, {})) {
    const auto report = TRY(baseline(workspace, start, command.before, path));
    add_tests(verdict, *report);
    append(verdict.remaining, failures_in(*report, command.before));
  }
  return {};
}

Findings Checks::compare(TestReport before, TestReport after, const ChangeSet& change) const {
  // Tests are paired within their files, which may have moved.
  for (auto* report : {&before, &after}) {
    for (auto& test : report->tests) test.file = change.contains(test.file) ? "changed" : test.file;
  }
  Findings findings = check_no_test_lost(before, after, {});
  for (const auto& [old, next] : pair_tests(before, after)) {
    if (may_rename_tests_ || !findings.empty() || old == nullptr || next == nullptr) continue;
    if (old->file == "changed" && old->id != next->id)
      findings.push_back({"ledger", fmt::format("The test {} is now {}. This recipe does not let tests be renamed.",
                                                old->id, next->id)});
  }
  return findings;
}

Result<> Checks::judge(Workspace& workspace, const FileOverlay& base, const std::string& path, const ChangeSet& change,
                       Verdict& verdict) {
  const Base start = base_of(workspace.project(), base);
  for (const auto& command : commands_for(workspace.project(), path, change)) {
    const auto before = TRY(baseline(workspace, start, command.before, path));
    TestSession session(workspace, command.after, timeout_);
    session.calibrate(*before);
    const TestReport report = TRY(session.run(with_change(base, change)));
    add_tests(verdict, report);
    append(verdict.objections, compare(*before, report, change));
    append(verdict.remaining, failures_in(report, command.after));
    if (!verdict.sound() || !report.green()) return {};
    verdict.score += 1;
    verdict.evidence.push_back(
        fmt::format("`{}` passes{}", command.after, report.runners.empty() ? "" : ", with every test that it had"));
    if (report.runners.empty() || has_seen_canary_) continue;
    const Strings now = {new_place_of(path, change)};
    if (!TRY(notices_breakage(session, now, report))) return reads_another_copy(session, now);
    has_seen_canary_ = true;
  }
  return {};
}

// `checks` has the path of each one's task. Gives those that fail.
Result<std::map<Checks::Check, Findings>> Checks::run_on(Workspace& workspace, const ChangeSet& all,
                                                         const std::map<Check, std::string>& checks) {
  // A run that is resumed or merged has yet to take them.
  for (const auto& [command, path] : checks) TRY(baseline(workspace, {}, command.before, path));

  std::map<Check, Findings> failures;
  TRY(workspace.reset(with_change({}, all)));
  for (const auto& [command, path] : checks) {
    const auto before = TRY(baseline(workspace, {}, command.before, path));
    const TimeLimits limits{timeout_.value_or(Seconds(1800))};
    const TestReport report =
        before->runners.empty()
            ? TestReport{.exit = TRY(workspace.run(Command::shell(command.after), {.limits = limits}))}
            : TRY(run_tests(workspace, {command.after, limits}));
    Findings found = compare(*before, report, all);
    append(found, failures_in(report, command.after));
    if (!found.empty()) failures[command] = std::move(found);
  }
  return failures;
}

// With any command known to fail, only those are run.
Result<Findings> Checks::try_together(const Workspaces& workspaces, const Changes& changes, std::set<Check>& failing) {
  const Project& project = workspaces.front()->project();
  std::map<Check, std::string> wanted;
  ChangeSet all;
  for (const auto& [target, kept] : changes) {
    const std::string path = TRY(project.resolve(target));
    for (const auto& [changed, file] : kept->change) all[changed] = file;
    for (const auto& command : commands_for(project, path, kept->change)) {
      if (failing.empty() || failing.contains(command)) wanted.emplace(command, path);
    }
  }

  std::vector<std::map<Check, std::string>> shares(std::min(workspaces.size(), wanted.size()));
  for (std::size_t dealt = 0; const auto& check : wanted) shares[dealt++ % shares.size()].insert(check);
  std::vector<std::future<Result<std::map<Check, Findings>>>> running;
  running.reserve(shares.size());
  for (std::size_t at = 0; at < shares.size(); ++at)
    running.push_back(std::async(std::launch::async, [&, at] { return run_on(*workspaces[at], all, shares[at]); }));
  std::map<Check, Findings> failures;
  for (auto& share : running) failures.merge(TRY(share.get()));

  Findings findings;
  for (const auto& [command, found] : failures) {
    failing.insert(command);
    append(findings, found);
  }
  return findings;
}

Result<Objections> Checks::confirm(const Workspaces& workspaces, const Changes& changes) {
  forget_outdated_baselines(workspaces.front()->project());
  for (const std::scoped_lock guard(mutex_); const auto& [target, kept] : changes)
    before_landing_.merge(before(kept->change));
  Objections objections;
  for (Changes left = changes; !left.empty();) {
    std::set<Check> failing;
    const Objections found =
        TRY(bisect(left, [&](const Changes& some) { return try_together(workspaces, some, failing); }));
    if (found.empty()) break;
    for (const auto& [target, findings] : found) left.erase(target);
    objections.insert(found.begin(), found.end());
  }
  return objections;
}

}  // namespace regreen::custom
