#include "judge/parity_run.h"

#include <algorithm>

#include "base/clock.h"
#include "judge/outcomes.h"
#include "judge/test_files.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxSurvivorsShown = 5;

// The counts do not depend on measured times, so that each run chooses the same mutants.
SelectionLimits limits_for(const TestComparison& both, std::size_t tests) {
  if (both.old.session().reruns_quickly() && both.session.reruns_quickly())
    return {std::min<std::size_t>(300, 20 + 10 * tests), 40};
  const std::size_t mutants = std::min<std::size_t>(60, 12 + 4 * tests);
  return {mutants, mutants};
}

// Each pair's first mutant, then each pair's second, and so on, without repeats.
std::vector<MutantId> in_turns(const std::vector<Successors>& pairs) {
  std::vector<std::pair<std::size_t, MutantId>> ranked;
  for (const auto& pair : pairs) {
    for (std::size_t rank = 0; rank < pair.mutants.size(); ++rank) ranked.emplace_back(rank, pair.mutants[rank]);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<std::size_t, MutantId>::first);
  std::set<MutantId> seen;
  std::vector<MutantId> ids;
  for (const auto& [rank, id] : ranked) {
    if (seen.insert(id).second) ids.push_back(id);
  }
  return ids;
}

// Finds the new tests that take an old test's place: the test itself and any that are new. Where the successor is not
// certain, all that could be it.
class SuccessorIndex {
 public:
  SuccessorIndex(const std::vector<Pairing>& pairs, const std::set<std::string>& edited) : edited_(edited) {
    for (const auto& [old, now] : pairs) {
      if (now == nullptr || now->outcome != Outcome::passed) continue;
      Tests& near = by_file_[key_of(*now)];
      (old == nullptr ? near.added : near.by_name[now->name]).push_back(now);
    }
  }

  TestGroup of(const Pairing& pair) {
    Tests& near = by_file_[key_of(*pair.after)];
    TestGroup group = near.added;
    if (pair.after->id == pair.before->id) {
      group.push_back(pair.after);
    } else if (pair.after->name == pair.before->name) {
      append(group, near.by_name[pair.after->name]);
    } else {
      for (const auto& [name, tests] : near.by_name) append(group, tests);
    }
    return group;
  }

 private:
  struct Tests {
    TestGroup added;
    std::map<std::string, TestGroup> by_name;  // the tests that also existed before the change
  };

  // Tests may move between the edited files.
  std::string key_of(const TestResult& test) const { return edited_.contains(test.file) ? "/" : test.file; }

  const std::set<std::string>& edited_;
  std::map<std::string, Tests> by_file_;
};

class ParityRun {
 public:
  ParityRun(CheckContext& context, const EditedTests& edited, TestComparison both, const IsWeaker& is_weaker,
            ParityFindings& found)
      : context_(context),
        edited_(edited),
        both_(std::move(both)),
        old_(both_.old),
        is_weaker_(is_weaker),
        found_(found) {}

  Result<> run() {
    if (has_known_runner() ? old_.report().tally().passed == 0 : !old_.report().green() || !both_.report.green())
      return {};
    if (is_migration() && has_known_runner() && (!both_.report.runners.empty() || !both_.report.green())) {
      append(found_.weaker, check_no_test_lost(old_.report(), both_.report, {}, paths_in(context_.change)));
      if (!found_.weaker.empty()) return {};
    }
    pair_groups();
    TRY(choose_mutants());
    TRY(exclude_tests_of_source_text());
    const auto mutate = [this](MutantId id) { return mutate_new(id); };
    EditRunner new_tests(both_.session, both_.report, new_groups_, mutate, EditRunner::Effort::confirm);
    record(TRY(is_migration() ? old_.parity().compare(old_.runner(), new_tests, pairs_)
                              : compare_within_budget(new_tests)));
    return {};
  }

 private:
  // In any other change, tests may be gone or fail, and other checks report that.
  bool is_migration() const { return context_.task.criteria().is_migration(); }
  bool has_known_runner() const { return !old_.report().runners.empty(); }

  void pair_groups() {
    if (!has_known_runner()) return add_pair(0, {}, nullptr);
    const std::set<std::string> edited = paths_in(context_.change);
    const auto pairs = pair_tests(old_.report(), both_.report, edited);
    const auto seen_earlier = found_.seen;
    SuccessorIndex successors(pairs, edited);
    for (const auto& pair : pairs) {
      if (pair.before == nullptr || pair.before->outcome != Outcome::passed || seen_earlier.contains(pair.before->file))
        continue;
      found_.seen[pair.before->file].insert(pair.before->name);
      note_if_inherited(*pair.before);
      const GroupId group = pair.before - old_.report().tests.data();
      if (!edited_.affects(*pair.before, old_.lines_run_by(group))) continue;
      if (!is_migration() && (pair.after == nullptr || pair.after->outcome != Outcome::passed)) continue;
      // Under a new runner that gives no report, the whole command takes the test's place.
      add_pair(group, pair.after != nullptr ? successors.of(pair) : TestGroup(), pair.after);
    }
  }

  // A mixin's test is reported under the file of the class that inherits it.
  void note_if_inherited(const TestResult& test) {
    const auto& coverage = old_.report().coverage;
    if (!coverage || !coverage->by_test.contains(test.id)) return;
    for (const auto& path : edited_.test_files()) {
      if (path != test.file && coverage->by_test.at(test.id).contains(path) &&
          has(edited_.rewritten_in(path), test.name))
        found_.seen[path].insert(test.name);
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
    Strings files = edited_.test_files();
    append(files, edited_.helpers());
    const std::vector<MutantId> candidates = TRY(usable_in_both(TRY(old_.mutants_for(groups, files))));
    const auto& coverage = old_.report().coverage;
    MutantPlan plan =
        select_mutants(old_.mutants(), candidates, profiles, coverage ? coverage->outside_tests : LinesByFile(),
                       limits_for(both_, pairs_.size()));
    for (auto& pair : pairs_) pair.mutants = std::move(plan[pair.old_group]);
    return {};
  }

  // Someone is waiting for the verdict on a diff, so only the most telling mutants are tried. Their number is fixed,
  // so that the verdict can be repeated. Only a slow suite runs into the limit on time, in small batches.
  Result<std::vector<ParityResult>> compare_within_budget(MutantRunner& new_tests) {
    constexpr std::size_t kWarmMutants = 20, kColdMutants = 10, kSmallBatch = 4;
    constexpr Seconds kSlowRun{2}, kMinTimeForParity{30};
    constexpr int kRunsInBudget = 5;
    const Seconds whole_run = both_.report.exit.time;
    const Stopwatch watch;
    std::vector<MutantId> left = in_turns(pairs_);
    const std::size_t wanted = std::min(left.size(), both_.session.reruns_quickly() ? kWarmMutants : kColdMutants);
    const std::size_t size = whole_run > kSlowRun ? kSmallBatch : wanted;
    std::vector<ParityResult> all(pairs_.size());
    bool has_survivor = false;
    for (std::size_t tried = 0;
         tried < wanted && !has_survivor && watch.elapsed() < std::max(kMinTimeForParity, kRunsInBudget * whole_run);
         tried += size) {
      const auto end = left.begin() + static_cast<std::ptrdiff_t>(std::min(size, left.size()));
      const std::set<MutantId> batch(left.begin(), end);
      left.erase(left.begin(), end);
      std::vector<Successors> pairs = pairs_;
      for (auto& pair : pairs) std::erase_if(pair.mutants, [&](MutantId id) { return !batch.contains(id); });
      for (std::size_t i = 0; const auto& result : TRY(old_.parity().compare(old_.runner(), new_tests, pairs))) {
        ParityResult& sum = all[i++];
        append(sum.killed, result.killed);
        append(sum.survivors, result.survivors);
        if (sum.error.empty()) sum.error = result.error;
        has_survivor |= !result.survivors.empty();
      }
    }
    for (auto& pair : pairs_)
      std::erase_if(pair.mutants, [&](MutantId id) { return std::ranges::count(left, id) > 0; });
    if (!has_survivor) found_.untried += left.size();
    return all;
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
    const std::string name = test != nullptr ? test->id : "`" + both_.session.command() + "`";
    return {"parity", name + " " + rest_of_sentence, test != nullptr ? test->file : context_.task.task().files.front(),
            test != nullptr ? edited_.line_of(*test) : 0, std::move(detail)};
  }

  Finding finding_of_survivors(std::size_t index, const std::vector<MutantId>& survivors, bool is_weaker,
                               std::set<MutantId>& shown) const {
    Strings diffs;
    for (const MutantId id : survivors) {
      Mutant mutant = old_.mutants()[id];
      const std::string& text = old_.text_of(std::exchange(mutant.path, context_.task.project().shown(mutant.path)));
      if (shown.size() < kMaxSurvivorsShown && shown.insert(id).second) diffs.push_back(diff_of(mutant, text));
    }
    return finding_about(
        index,
        fmt::format("now passes on {} of the code that it failed on before. {}", count_of(survivors.size(), "mutant"),
                    is_weaker ? "Assert what the old test asserted." : "Is what the old test checked still tested?"),
        join(diffs, "\n"));
  }

  // A test of the source's text, such as of its checksum, kills every mutant and shows nothing by that.
  Result<> exclude_tests_of_source_text() {
    FileOverlay harmless;
    for (const auto& pair : pairs_) {
      for (const MutantId id : pair.mutants) {
        const std::string& path = old_.mutants()[id].path;
        if (!harmless.contains(path)) harmless[path] = new_texts_.at(path) + "\n";
      }
    }
    if (harmless.empty()) return {};
    const TestReport report = TRY(both_.session.rerun(harmless));
    std::set<std::string> failed;
    for (const auto& test : report.tests) {
      if (test.outcome == Outcome::failed) failed.insert(test.id);
    }
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      const bool reads_text = successors_[i] != nullptr ? failed.contains(successors_[i]->id) : !report.exit.ok();
      if (!reads_text) std::erase_if(new_groups_[i], [&](const TestResult* test) { return failed.contains(test->id); });
      if (reads_text && !std::exchange(pairs_[i].mutants, {}).empty() && has_known_runner())
        found_.inconclusive.push_back(finding_about(i,
                                                    "fails when a blank line is added to the code, so mutants show "
                                                    "nothing about it. Is it as strong as before?",
                                                    ""));
    }
    return {};
  }

  void record(const std::vector<ParityResult>& results) {
    std::set<MutantId> tried, killed, shown;
    std::set<std::pair<std::string, std::string>> reported;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const ParityResult& result = results[i];
      tried.insert(pairs_[i].mutants.begin(), pairs_[i].mutants.end());
      killed.insert(result.killed.begin(), result.killed.end());
      // The rows of a parametrized test get one finding between them.
      if (!result.survivors.empty() &&
          (successors_[i] == nullptr || reported.emplace(successors_[i]->file, successors_[i]->name).second)) {
        const bool is_weaker = !is_weaker_ || successors_[i] == nullptr ||
                               is_weaker_(old_.report().tests[pairs_[i].old_group], *successors_[i]);
        (is_weaker ? found_.weaker : found_.rewritten)
            .push_back(finding_of_survivors(i, result.survivors, is_weaker, shown));
      }
      if (!result.error.empty())
        found_.inconclusive.push_back(
            finding_about(i, "could not be compared with its old form. Is it as strong as before?", result.error));
      if (result.killed.empty() && has_known_runner())
        found_.unproven.insert(old_.report().tests[pairs_[i].old_group].name);
    }
    // A command that gives no test report is known to run tests only if it kills a mutant.
    if (!has_known_runner() && killed.empty()) return;
    if (!has_known_runner()) found_.seen[""];
    found_.tried += tried.size();
    found_.killed += killed.size();
  }

  CheckContext& context_;
  const EditedTests& edited_;
  TestComparison both_;
  OldTests& old_;
  const IsWeaker& is_weaker_;
  ParityFindings& found_;

  // These three have the same indexes.
  std::vector<Successors> pairs_;
  std::vector<TestGroup> new_groups_;
  std::vector<const TestResult*> successors_;

  std::map<std::string, std::string> new_texts_;
  std::map<MutantId, Edit> new_edits_;
};

}  // namespace

Result<> compare_on_mutants(CheckContext& context, const EditedTests& edited, TestComparison both,
                            const IsWeaker& is_weaker, ParityFindings& found) {
  return ParityRun(context, edited, std::move(both), is_weaker, found).run();
}

}  // namespace regreen
