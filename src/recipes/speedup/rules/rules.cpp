#include "recipes/speedup/rules/rules.h"

#include <algorithm>

#include "propose/once.h"
#include "propose/saved_text.h"
#include "recipes/speedup/rules/planner.h"
#include "recipes/speedup/rules/rewrite.h"

namespace regreen::speedup {
namespace {

// After the first, an example that still complains is left as it was. After the second, the rules give up.
constexpr int kPatientTrials = 30;
constexpr int kMostTrials = 40;

// Turns the complaints against one plan into lessons for the next.
class Learner {
 public:
  Learner(const Planner& planner, const Plan& plan, const Observed& tried, Lessons& lessons)
      : planner_(planner), plan_(plan), tried_(tried), lessons_(lessons) {}

  void learn(const Complaints& complaints, bool is_patient) {
    // State that one example carries to the next can make that one go wrong in any way.
    const bool state_is_carried = std::ranges::count(complaints, Remedy::renew, &Complaint::remedy) > 0;
    const Lessons at_first = lessons_;
    std::vector<const ExampleScope*> unexplained;
    for (const auto& seat : planner_.seats()) {
      bool complains = false, is_explained = false;
      for (const auto& complaint : complaints) {
        if (complaint.example != nullptr && complaint.example->id != seat.id()) continue;
        complains |= complaint.example != nullptr;
        is_explained |= learn_from(complaint, seat, at_first);
      }
      if (complains && (!is_explained || !is_patient)) unexplained.push_back(&seat);
    }
    if (state_is_carried && lessons_ != at_first && is_patient) return;
    for (const ExampleScope* seat : unexplained) retreat(*seat, is_patient);
  }

 private:
  // The shared entries in the example's groups, the innermost and latest first.
  std::vector<std::pair<int, const Entry*>> entries_over(const ExampleScope& seat) const {
    std::vector<std::pair<int, const Entry*>> found;
    for (const auto& [group, entries] : plan_.groups) {
      for (const auto& [key, entry] : entries) {
        if (entry.is_shared && seat.depth_of(group) >= 0) found.emplace_back(seat.depth_of(group), &entry);
      }
    }
    std::ranges::sort(found, std::greater(), [](const auto& one) { return std::pair(one.first, one.second->setup); });
    return found;
  }

  // The rules add no group, so groups have the same ids in both versions.
  const Entry* entry_behind(const Step& culprit, const ExampleScope& seat) const {
    const Part* part = tried_.part_of(culprit);
    for (const auto& [depth, entry] : entries_over(seat)) {
      if (seat.group_id(depth) == culprit.group && part != nullptr && entry->part->name == part->name &&
          entry->part->body == part->body)
        return entry;
    }
    return nullptr;
  }

  // Says whether the complaint taught something that was not known at first.
  bool learn_from(const Complaint& complaint, const ExampleScope& seat, const Lessons& at_first) {
    const Entry* entry = complaint.culprit != nullptr ? entry_behind(*complaint.culprit, seat) : nullptr;
    if (entry == nullptr) return false;
    const Lessons::Key key{seat.id(), entry->setup};
    if (complaint.remedy == Remedy::renew && complaint.refresh > entry->modifier) {
      lessons_.wear[key] = std::max(lessons_.wear[key], complaint.refresh);
      return !at_first.wear.contains(key) || at_first.wear.at(key) < complaint.refresh;
    }
    if (complaint.remedy == Remedy::preserve && entry->modifier != Refresh::none) {
      lessons_.most_modifier[entry->setup] = entry->modifier == Refresh::refind ? Refresh::reload : Refresh::none;
      return true;
    }
    (complaint.remedy == Remedy::keep_away ? lessons_.kept_away : lessons_.unshared).insert(key);
    return !(complaint.remedy == Remedy::keep_away ? at_first.kept_away : at_first.unshared).contains(key);
  }

  // With no culprit named, the example gives up what was shared last, and in the end the company of others' rows.
  void retreat(const ExampleScope& seat, bool is_patient) {
    std::vector<int> served, others;
    for (const auto& [depth, entry] : entries_over(seat)) {
      const Occurrence* occurrence = seat.occurrence(entry->setup);
      (occurrence != nullptr && seat.server(plan_, *occurrence) == entry ? served : others).push_back(entry->setup);
    }
    if (!is_patient) {
      for (int setup = 0; setup < static_cast<int>(planner_.census().setups().size()); ++setup)
        lessons_.kept_away.emplace(seat.id(), setup);
      return;
    }
    const std::vector<int>& suspects = served.empty() ? others : served;
    for (std::size_t i = 0; i < (suspects.size() + 1) / 2; ++i)
      (served.empty() ? lessons_.kept_away : lessons_.unshared).emplace(seat.id(), suspects[i]);
  }

  const Planner& planner_;
  const Plan& plan_;
  const Observed& tried_;
  Lessons& lessons_;
};

// Only the examples that complained are tried again, and the whole file once they are content.
Result<std::optional<std::string>> search(Examiner& examiner, const Emit& emit) {
  const Planner planner(examiner.original());
  Lessons lessons;
  Strings suspects;
  for (int trial = 1; trial <= kMostTrials; ++trial) {
    const Plan plan = planner.plan(lessons);
    if (plan.empty()) break;
    std::string text = rewrite(examiner.original(), planner.census(), plan);
    TRY(emit(Progress{
        fmt::format("trying a plan on {}", suspects.empty() ? "all examples" : count_of(suspects.size(), "example"))}));
    const Examination& examination = *TRY(examiner.examine(text, suspects));
    if (examination.complaints.empty() && suspects.empty()) return text;
    suspects.clear();
    if (examination.complaints.empty()) continue;

    const Lessons before = lessons;
    const Observed& tried = examination.runs.empty() ? examiner.original() : *examination.runs.back();
    Learner(planner, plan, tried, lessons).learn(examination.complaints, trial < kPatientTrials);
    if (lessons == before) return text;  // so that the judge says what is wrong with it
    for (const auto& complaint : examination.complaints) {
      if (complaint.example != nullptr && !has(suspects, complaint.example->id))
        suspects.push_back(complaint.example->id);
    }
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Proposer> make_rules(Examiner& examiner, std::string saved, Emit emit) {
  const auto make = [&examiner, saved = std::move(saved),
                     emit = std::move(emit)]() -> Result<std::optional<ChangeSet>> {
    const std::optional<std::string> text = TRY(search(examiner, emit));
    if (!text) return std::nullopt;
    const std::string after = TRY(as_saved(*text, saved));
    return ChangeSet{{examiner.original().library->target().source().path(), {saved, after}}};
  };
  return propose_once(make, [] { return Finding{"rules", "The rules find nothing that is safe to share."}; });
}

}  // namespace regreen::speedup
