#include "recipes/speedup/rules/rules.h"

#include <algorithm>

#include "propose/once.h"
#include "propose/saved_text.h"
#include "recipes/speedup/rules/constraint_learner.h"
#include "recipes/speedup/rules/rewrite.h"

namespace regreen::speedup {
namespace {

// After kMaxGradualTrials, an example that still has violations shares nothing. After kMaxTrials, the rules give up.
constexpr int kMaxGradualTrials = 30;
constexpr int kMaxTrials = 40;

class PlanSearch {
 public:
  PlanSearch(SpecComparer& comparer, Rubocop& rubocop, Emit emit)
      : comparer_(comparer),
        rubocop_(rubocop),
        emit_(std::move(emit)),
        planner_(comparer.original(), comparer.setup_index()) {}

  // A plan that RuboCop objects to beyond correction gives way to a plan that adds no line.
  Result<std::optional<std::string>> clean_text() {
    for (const bool adds_no_lines : {false, true}) {
      constraints_.adds_no_lines |= adds_no_lines;
      const std::optional<std::string> text = TRY(sound_text());
      if (!text) break;
      std::string corrected = TRY(rubocop_.corrected(*text));
      const Findings offenses = TRY(rubocop_.new_offenses(corrected));
      if (offenses.empty() || adds_no_lines) return corrected;
      last_objection_ = offenses.front().message;
    }
    return std::nullopt;
  }

  // Empty if no plan was tried.
  const std::string& last_objection() const { return last_objection_; }

 private:
  // Reruns only the examples that had violations, then the whole file once those are fixed, and mutants last.
  Result<std::optional<std::string>> sound_text() {
    Strings suspects;
    for (int trial = 1; trial <= kMaxTrials; ++trial) {
      const Plan plan = planner_.plan(constraints_);
      if (plan.empty()) break;
      std::string text = rewrite(comparer_.original(), planner_.setup_index(), plan);
      TRY(emit_(
          Progress{"trying a plan on " + (suspects.empty() ? "all examples" : count_of(suspects.size(), "example"))}));
      const ComparisonResult& result = *TRY(comparer_.examine(text, suspects));
      const bool is_whole = std::exchange(suspects, {}).empty();
      Violations violations = result.violations;
      if (violations.empty() && !is_whole) continue;
      if (violations.empty()) {
        TRY(emit_(Progress{"trying a plan on mutants"}));
        violations = TRY(comparer_.compare_on_mutants()).violations;
      }
      if (violations.empty()) return text;

      last_objection_ = violations.front().finding.message;
      const Constraints before = constraints_;
      const SpecRun& tried = result.runs.empty() ? comparer_.original() : *result.runs.back();
      learn_constraints(planner_, plan, tried, violations, trial < kMaxGradualTrials, constraints_);
      if (constraints_ == before) constraints_.adds_no_lines = true;
      if (constraints_ == before) return text;  // so that the judge says what is wrong with it
      for (const auto& violation : violations) {
        if (violation.example != nullptr && !has(suspects, violation.example->id))
          suspects.push_back(violation.example->id);
      }
    }
    return std::nullopt;
  }

  SpecComparer& comparer_;
  Rubocop& rubocop_;
  Emit emit_;
  Planner planner_;
  Constraints constraints_;
  std::string last_objection_;
};

}  // namespace

std::unique_ptr<Proposer> make_rules(SpecComparer& comparer, Rubocop& rubocop, const Profile& profile,
                                     std::string saved, Emit emit) {
  const auto search = std::make_shared<PlanSearch>(comparer, rubocop, std::move(emit));
  const auto make = [search, &profile, saved = std::move(saved)]() -> Result<std::optional<ChangeSet>> {
    const std::optional<std::string> text = TRY(search->clean_text());
    if (!text) return std::nullopt;
    return ChangeSet{{profile.path, {saved, TRY(encoded_like(*text, saved))}}};
  };
  const auto why_none = [search, &profile] {
    const std::string& objection = search->last_objection();
    const char* otherwise = objection.empty() ? "differs from example to example, or is not written as the rules need"
                                              : "was shared on trial, and the judge objected";
    return Finding{
        .check = "rules",
        .message = "The rules find nothing that is safe to share. " + why_costliest_stays(profile, otherwise),
        .detail = objection};
  };
  return propose_once(make, why_none);
}

}  // namespace regreen::speedup
