// An edited test that no longer kills a mutant which it killed before.

#include <algorithm>

#include "judge/check.h"
#include "judge/outcomes.h"
#include "judge/test_comparison.h"
#include "judge/test_files.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxSurvivorsShown = 5;

// The counts do not depend on measured times, so that each run chooses the same mutants.
SelectionLimits limits_for(const TestComparison& both, std::size_t tests) {
  if (both.old.session().stays_warm() && both.session.stays_warm())
    return {std::min<std::size_t>(300, 20 + 10 * tests), 40};
  const std::size_t mutants = std::min<std::size_t>(60, 12 + 4 * tests);
  return {mutants, mutants};
}

// The new tests that replace an old test: its new version and any added tests. If the successor is uncertain, all
// candidates.
TestGroup successors_of(const Pairing& pair, const std::vector<Pairing>& pairs, const std::set<std::string>& edited) {
  const bool keeps_id = pair.after->id == pair.before->id, keeps_name = pair.after->name == pair.before->name;
  TestGroup group;
  for (const auto& [old, now] : pairs) {
    if (now == nullptr || now->outcome != Outcome::passed) continue;
    const bool is_near = now->file == pair.after->file || edited.contains(now->file);
    const bool could_be_it = !keeps_id && (!keeps_name || now->name == pair.before->name);
    if (now == pair.after || (is_near && (old == nullptr || could_be_it))) group.push_back(now);
  }
  return group;
}

class ParityRun {
 public:
  ParityRun(CheckContext& context, const EditedTests& edited, TestComparison both)
      : context_(context), edited_(edited), both_(std::move(both)), old_(both_.old) {}

  // Nothing if the command does not run the edited tests.
  Result<std::optional<CheckResult>> run() {
    if (!has_known_runner() && !(old_.report().green() && both_.report.green())) return std::nullopt;
    if (Findings lost = check_no_test_lost(old_.report(), both_.report, {}, paths_in(context_.change));
        !lost.empty() && !both_.report.runners.empty())
      return failed_if(lost);
    pair_groups();
    if (pairs_.empty()) return std::nullopt;
    TRY(choose_mutants());
    EditRunner new_tests(
        both_.session, both_.report, new_groups_, [this](MutantId id) { return mutate_new(id); },
        EditRunner::Effort::confirm);
    const auto results = TRY(old_.parity().compare(old_.runner(), new_tests, pairs_));
    const auto kills_any = [](const ParityResult& result) { return !result.killed.empty(); };
    if (!has_known_runner() && std::ranges::none_of(results, kills_any)) return std::nullopt;
    return result_of(results);
  }

 private:
  bool has_known_runner() const { return !old_.report().runners.empty(); }

  void pair_groups() {
    if (!has_known_runner()) return add_pair(0, {}, nullptr);
    const std::set<std::string> edited = paths_in(context_.change);
    const auto pairs = pair_tests(old_.report(), both_.report, edited);
    for (const auto& pair : pairs) {
      if (pair.before == nullptr || pair.before->outcome != Outcome::passed || !edited_.affects(*pair.before)) continue;
      // Under a new runner that gives no report, the whole command takes the test's place.
      add_pair(pair.before - old_.report().tests.data(),
               pair.after != nullptr ? successors_of(pair, pairs, edited) : TestGroup(), pair.after);
    }
  }

  void add_pair(GroupId old_group, TestGroup successors, const TestResult* successor) {
    pairs_.push_back({old_group, new_groups_.size()});
    new_groups_.push_back(std::move(successors));
    successors_.push_back(successor);
  }

  Result<> choose_mutants() {
    std::vector<GroupId> groups;
    std::vector<GroupProfile> profiles;
    for (const auto& pair : pairs_) {
      groups.push_back(pair.old_group);
      const TestResult test = has_known_runner() ? old_.report().tests[pair.old_group] : TestResult();
      profiles.push_back(
          {pair.old_group, old_.lines_run_by(pair.old_group), edited_.words_of(test), edited_.dropped_from(test)});
    }
    const std::vector<MutantId> candidates = TRY(usable_in_both(TRY(old_.mutants_for(groups, edited_.test_files()))));
    const auto& coverage = old_.report().coverage;
    MutantPlan plan =
        select_mutants(old_.mutants(), candidates, profiles, coverage ? coverage->outside_tests : LinesByFile(),
                       limits_for(both_, pairs_.size()));
    for (auto& pair : pairs_) pair.mutants = std::move(plan[pair.old_group]);
    return {};
  }

  // A line that the change edits has other mutants in each version, which cannot be compared.
  Result<std::vector<MutantId>> usable_in_both(const std::vector<MutantId>& ids) {
    std::map<std::string, std::vector<MutantId>> by_file;
    for (const MutantId id : ids) by_file[old_.mutants()[id].path].push_back(id);
    std::vector<MutantId> usable;
    for (const auto& [path, own] : by_file) {
      new_texts_[path] = TRY(read_if_file(context_.task.project(), path, both_.overlay)).value_or("");
      Mutants mutants;
      for (const MutantId id : own) mutants.push_back(old_.mutants()[id]);
      const auto edits = carry_over(mutants, old_.text_of(path), new_texts_[path]);
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (!edits[i]) continue;
        new_edits_[own[i]] = *edits[i];
        usable.push_back(own[i]);
      }
    }
    return usable;
  }

  FileOverlay mutate_new(MutantId id) const {
    const std::string& path = old_.mutants()[id].path;
    return {{path, apply_edits(new_texts_.at(path), {new_edits_.at(id)})}};
  }

  Finding finding_about(std::size_t index, const std::string& rest_of_sentence, std::string detail) const {
    const TestResult* test = successors_[index];
    const std::string name =
        has_known_runner() ? old_.report().tests[pairs_[index].old_group].id : "`" + both_.session.command() + "`";
    return {"parity", name + " " + rest_of_sentence, test != nullptr ? test->file : context_.task.task().files.front(),
            test != nullptr ? edited_.line_of(*test) : 0, std::move(detail)};
  }

  Finding finding_of_survivors(std::size_t index, const std::vector<MutantId>& survivors,
                               std::set<MutantId>& shown) const {
    Strings diffs;
    for (const MutantId id : survivors) {
      Mutant mutant = old_.mutants()[id];
      const std::string& text = old_.text_of(std::exchange(mutant.path, context_.task.project().shown(mutant.path)));
      if (shown.size() < kMaxSurvivorsShown && shown.insert(id).second) diffs.push_back(diff_of(mutant, text));
    }
    return finding_about(
        index,
        fmt::format("now passes on {} of the code that it failed on before. Assert what the old test asserted.",
                    count_of(survivors.size(), "mutant")),
        join(diffs, "\n"));
  }

  CheckResult result_of(const std::vector<ParityResult>& results) const {
    Findings weaker, unknown;
    Strings unproven;
    std::set<MutantId> tried, killed, shown;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const ParityResult& result = results[i];
      tried.insert(pairs_[i].mutants.begin(), pairs_[i].mutants.end());
      killed.insert(result.killed.begin(), result.killed.end());
      if (!result.survivors.empty()) weaker.push_back(finding_of_survivors(i, result.survivors, shown));
      if (!result.error.empty())
        unknown.push_back(
            finding_about(i, "could not be compared with its old form. Is it as strong as before?", result.error));
      if (result.killed.empty() && has_known_runner()) unproven.push_back(old_.report().tests[pairs_[i].old_group].id);
    }
    CheckResult result =
        weaker.empty() && !unknown.empty() ? CheckResult{CheckOutcome::inconclusive, unknown} : failed_if(weaker);
    result.figures = {{"mutants_tried", tried.size()}, {"mutants_killed", killed.size()}};
    if (!killed.empty())
      result.evidence = {fmt::format("the old tests kill {} of {}, and the new tests kill the same", killed.size(),
                                     count_of(tried.size(), "mutant"))};
    if (!unproven.empty() && unknown.empty())
      result.caveats = {fmt::format("{} killed no mutant before the change, so parity shows nothing: {}",
                                    count_of(unproven.size(), "test"), first_few(unproven))};
    return result;
  }

  CheckContext& context_;
  const EditedTests& edited_;
  TestComparison both_;
  OldTests& old_;

  // These three have the same indexes.
  std::vector<Successors> pairs_;
  std::vector<TestGroup> new_groups_;
  std::vector<const TestResult*> successors_;

  std::map<std::string, std::string> new_texts_;
  std::map<MutantId, Edit> new_edits_;
};

// No command was seen to run the edited tests.
CheckResult result_without_a_runner(const EditedTests& edited) {
  Findings questions;
  for (const auto& path : edited.test_files()) {
    questions.push_back({"parity",
                         "No command passes the tests in this file before the change, so they could not be compared. "
                         "Are they as strong as before? To find out, give a command that runs them with --test.",
                         path});
  }
  if (!questions.empty()) return {CheckOutcome::review, questions};
  return {.outcome = CheckOutcome::passed,
          .caveats = {"it edits a file that serves tests, and no command was seen to run any test"}};
}

Result<CheckResult> check_parity(CheckContext& context) {
  std::map<std::string, std::string> old_paths;
  for (const auto& path : context.task.task().files) old_paths[new_place_of(path, context.change)] = path;
  const EditedTests edited(*TRY(context.files()), old_paths);
  if (edited.empty()) return passed();
  TRY(context.task.show_progress("running the old and the new tests on mutants"));
  for (const auto& command : TRY(commands_that_may_run(edited, context))) {
    const auto result = TRY(ParityRun(context, edited, TRY(run_both_versions(command, context))).run());
    TRY(context.task.workspace().amend({}));  // ends a warm runner, which would hold the user's tree in place
    if (result) return *result;
  }
  return result_without_a_runner(edited);
}

}  // namespace

Check parity_check() {
  return {
      .id = "parity", .stage = Stage::experiments, .order = 5, .run = check_parity, .group = CheckGroup::test_edits};
}

}  // namespace regreen
