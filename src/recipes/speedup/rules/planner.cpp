#include "recipes/speedup/rules/planner.h"

#include <algorithm>

namespace regreen::speedup {
namespace {

// What an edit must save, as a share of the file's creates and statements.
constexpr double kPriceInPlace = 0.0005;
constexpr double kPriceOfMerging = 0.001;
constexpr double kPriceOfNewLet = 0.002;

// Those of a modifier, and of loading associations again.
constexpr double kStatementsForRenewal = 1.5;

using ExampleScopes = std::vector<const ExampleScope*>;

bool is_variable(const std::string& name) { return name.starts_with('@'); }

}  // namespace

class Planner::Drafter {
 public:
  Drafter(const Planner& planner, const Lessons& lessons)
      : planner_(planner),
        lessons_(lessons),
        setups_(planner.census_.setups()),
        spec_(planner.original_.library->target()) {
    for (const auto& part : spec_.parts()) {
      if (part.role != Role::group && is_movable(&part, spec_)) movable_.insert(&part);
    }
  }

  Plan draft() const {
    Plan plan;
    for (const auto& group : spec_.parts()) {
      const ExampleScopes seats = seats_in(&group);
      while (auto better = best_move(plan, &group, seats)) plan = std::move(*better);
    }
    for (const auto& seat : planner_.seats_) {
      choose_modifiers(plan, seat);
      keep_eagerness(plan, seat);
    }
    return plan;
  }

 private:
  ExampleScopes seats_in(const Part* group) const {
    ExampleScopes seats;
    for (const auto& seat : planner_.seats_) {
      if (seat.depth_of(group) >= 0) seats.push_back(&seat);
    }
    return seats;
  }

  std::optional<Plan> best_move(const Plan& plan, const Part* group, const ExampleScopes& seats) const {
    std::optional<Plan> best;
    double least = seats.empty() ? 0 : cost_of(plan, seats).value_or(0);
    for (const int setup : candidates(plan, group, seats)) {
      Plan changed = plan;
      const auto cost = share(changed, setup, group, seats) ? cost_of(changed, seats) : std::nullopt;
      if (!cost || *cost >= least) continue;
      least = *cost;
      best = std::move(changed);
    }
    return best;
  }

  // What is written in the group, and what is repeated in more than one of its parts.
  std::vector<int> candidates(const Plan& plan, const Part* group, const ExampleScopes& seats) const {
    std::map<int, std::set<const void*>> branches;
    std::map<int, int> runs;
    std::set<int> written_here;
    for (const ExampleScope* seat : seats) {
      const auto below = static_cast<std::size_t>(seat->depth_of(group)) + 1;
      const Part* branch = below < seat->groups().size() ? seat->groups()[below] : nullptr;
      for (const auto& [setup, occurrence] : seat->occurrences()) {
        if (occurrence.is_trapped || !movable_.contains(occurrence.part) || seat->server(plan, occurrence) != nullptr)
          continue;
        ++runs[setup];
        branches[setup].insert(branch != nullptr ? static_cast<const void*>(branch) : seat);
        if (occurrence.part->group == group) written_here.insert(setup);
      }
    }
    std::vector<int> found;
    for (const auto& [setup, count] : runs) {
      const bool is_let = !setups_[setup].name.empty();
      if (count > 1 && (written_here.contains(setup) || (is_let && branches[setup].size() > 1))) found.push_back(setup);
    }
    return found;
  }

  // Adds the entries by which `group` shares a setup. Whether they suit every example is for cost_of() to say.
  bool share(Plan& plan, int id, const Part* group, const ExampleScopes& seats) const {
    const Setup& setup = setups_[id];
    const auto is_user = [&](const ExampleScope* seat) { return seat->occurrence(id) != nullptr; };
    const auto is_barred = [&](const ExampleScope* seat) {
      return lessons_.kept_away.contains({seat->id(), id}) || !seat->execution().example().is_isolated;
    };
    const Part* part = (*std::ranges::find_if(seats, is_user))->occurrence(id)->part;
    if (!movable_.contains(part) || std::ranges::any_of(seats, is_barred)) return false;
    if (const Entries& own = plan.groups[group]; own.contains(key_of(*part)) && own.at(key_of(*part)).is_shared)
      return false;

    // A hook comes first, since a record that is built unsaved can be shared only if the hook that saves it is.
    if (part->role == Role::hook) plan.groups[group][key_of(*part)] = {id, part};
    for (const int need : setup.needs) {
      const auto has_it = [&](const ExampleScope* seat) {
        return is_user(seat) && is_available(plan, *seat, need, seat->depth_of(group));
      };
      if (std::ranges::none_of(seats, has_it) && !share(plan, need, group, seats)) return false;
    }
    if (part->role == Role::hook) return std::ranges::all_of(seats, is_user);

    ExampleScopes suited;
    std::ranges::copy_if(seats, std::back_inserter(suited),
                         [&](const ExampleScope* seat) { return suits(plan, *seat, id, seat->depth_of(group)); });
    const Part* own = declaration_in(*group, setup.name);
    if (suited.empty() || (own != nullptr && (own->body != part->body || !movable_.contains(own)))) return false;
    plan.groups[group][setup.name] = {id, own != nullptr ? own : part};
    merge_equals(plan, id, group, seats, suited);
    return std::ranges::all_of(
        seats, [&](const ExampleScope* seat) { return restore_if_unsuited(plan, setup.name, group, *seat, suited); });
  }

  const Part* declaration_in(const Part& group, const std::string& name) const {
    const Part* last = nullptr;
    for (const auto& part : spec_.parts()) {
      if (part.group == &group && part.role == Role::let && part.name == name) last = &part;
    }
    return last;
  }

  void merge_equals(Plan& plan, int id, const Part* group, const ExampleScopes& seats,
                    const ExampleScopes& suited) const {
    const std::string& name = setups_[id].name;
    std::map<const Part*, bool> may_go;
    for (const ExampleScope* seat : seats) {
      const auto& declared = seat->declarations(name);
      const int depth = seat->depth_of(group);
      if (declared.empty() || declared.front().first <= depth) continue;
      const bool is_alone = declared.size() == 1 || declared[1].first <= depth;
      may_go.try_emplace(declared.front().second, true).first->second &=
          is_alone && std::ranges::count(suited, seat) > 0;
    }
    for (const auto& [part, may] : may_go) {
      if (may) plan.merged.insert(part);
    }
  }

  // In the outermost group that no suited example is in, or else the example's own.
  bool restore_if_unsuited(Plan& plan, const std::string& name, const Part* group, const ExampleScope& seat,
                           const ExampleScopes& suited) const {
    const Occurrence* occurrence = seat.occurrence(name);
    const int depth = seat.depth_of(group);
    if (occurrence == nullptr || seat.provider(plan, name).depth != depth || std::ranges::count(suited, &seat) > 0)
      return true;
    const Part* home = nullptr;
    for (auto inner = seat.groups().begin() + depth + 1; inner != seat.groups().end(); ++inner) {
      if (*inner == nullptr) continue;
      home = *inner;
      if (std::ranges::none_of(suited, [&](const ExampleScope* other) { return other->depth_of(home) >= 0; })) break;
    }
    if (home == nullptr || !movable_.contains(occurrence->part)) return false;
    plan.groups[home][name] = {occurrence->setup, occurrence->part, false};
    return true;
  }

  // Whether shared set-up at `depth` would read the very value that the example gets.
  bool is_available(const Plan& plan, const ExampleScope& seat, int id, int depth) const {
    const ExampleScope::Provider provider = seat.provider(plan, setups_[id].name);
    const bool is_shared =
        provider.entry != nullptr ? provider.entry->is_shared && provider.entry->setup == id : setups_[id].is_shared;
    return is_shared && provider.depth <= depth;
  }

  bool suits(const Plan& plan, const ExampleScope& seat, int id, int depth) const {
    const Occurrence* occurrence = seat.occurrence(id);
    if (occurrence == nullptr || occurrence->is_trapped || !movable_.contains(occurrence->part) ||
        lessons_.unshared.contains({seat.id(), id}))
      return false;
    const auto is_at_hand = [&](int need) { return is_available(plan, seat, need, depth); };
    return wear_of(seat, *occurrence) <= most_modifier(plan, seat, *occurrence) &&
           std::ranges::all_of(setups_[id].needs, is_at_hand) &&
           (occurrence->step->is_let() || follows_shared_hooks(plan, seat, *occurrence));
  }

  static bool follows_shared_hooks(const Plan& plan, const ExampleScope& seat, const Occurrence& hook) {
    return std::ranges::all_of(seat.occurrences(), [&](const auto& entry) {
      const Step& step = *entry.second.step;
      const bool may_be_overtaken = !step.writes && only_makes_records(*hook.part);
      return !step.is_hook() || may_be_overtaken || step.id >= hook.step->id ||
             seat.server(plan, entry.second) != nullptr;
    });
  }

  Refresh wear_of(const ExampleScope& seat, const Occurrence& occurrence) const {
    const auto learnt = lessons_.wear.find({seat.id(), occurrence.setup});
    Refresh wear = learnt != lessons_.wear.end() ? learnt->second : Refresh::none;
    for (const auto& use : seat.execution().example().uses) {
      if (use.source == occurrence.step->id)
        wear = std::max({wear, use.wear, use.loaded.empty() ? Refresh::none : Refresh::reload});
    }
    return wear;
  }

  // A reload drops unsaved attributes, and a refind also those that are no columns.
  Refresh most_modifier(const Plan& plan, const ExampleScope& seat, const Occurrence& occurrence) const {
    const Step& step = *occurrence.step;
    const auto saves_it = [&](const auto& other) {
      return has(other.second.step->saves, step.name) && seat.server(plan, other.second) != nullptr;
    };
    if (step.records.empty() || (step.unsaved ? std::ranges::none_of(seat.occurrences(), saves_it)
                                              : !std::ranges::all_of(step.memory, is_variable)))
      return Refresh::none;
    const auto learnt = lessons_.most_modifier.find(occurrence.setup);
    if (learnt != lessons_.most_modifier.end()) return learnt->second;
    return std::ranges::any_of(step.memory, is_variable) ? Refresh::reload : Refresh::refind;
  }

  double share_of(double creates, double statements) const {
    const Trace& trace = planner_.original_.trace;
    return trace.creates > 0 ? (creates / trace.creates + statements / std::max(trace.sql, 1)) / 2
                             : statements / std::max(trace.sql, 1);
  }

  // What these examples' set-up would cost, with the price of the edits. Nothing if the plan does not suit one of them.
  std::optional<double> cost_of(const Plan& plan, const ExampleScopes& seats) const {
    double cost = kPriceOfMerging * static_cast<double>(plan.merged.size());
    std::set<std::pair<const Entry*, std::string_view>> made;
    for (const ExampleScope* seat : seats) {
      for (const auto& [id, occurrence] : seat->occurrences()) {
        const Step& step = *occurrence.step;
        const Entry* server = seat->server(plan, occurrence);
        if (server == nullptr) {
          cost += setups_[id].is_shared ? 0 : share_of(step.creates, step.sql);
          continue;
        }
        const int depth = seat->provider(plan, key_of(*occurrence.part)).depth;
        if (server->setup != id || !suits(plan, *seat, id, depth)) return std::nullopt;
        // A group in a loop runs its shared set-up once for each turn.
        if (made.emplace(server, seat->group_id(depth)).second) cost += share_of(step.creates, step.sql);
        if (wear_of(*seat, occurrence) != Refresh::none) cost += share_of(0, kStatementsForRenewal);
      }
    }
    for (const auto& [group, entries] : plan.groups) {
      for (const auto& [key, entry] : entries) cost += entry.part->group == group ? kPriceInPlace : kPriceOfNewLet;
    }
    return cost;
  }

  // A value that only shared set-up reads needs no modifier.
  void choose_modifiers(Plan& plan, const ExampleScope& seat) const {
    for (const auto& [id, occurrence] : seat.occurrences()) {
      if (!occurrence.step->is_let() || seat.server(plan, occurrence) == nullptr) continue;
      const std::string& name = occurrence.step->name;
      const auto reads_it = [&](const Step& step) {
        const auto own = std::ranges::find(seat.occurrences(), &step, [](const auto& one) { return one.second.step; });
        return !step.file.empty() && has(step.needs, name) &&
               (own == seat.occurrences().end() || seat.server(plan, own->second) == nullptr);
      };
      if (std::ranges::none_of(seat.execution().example().steps, reads_it) && !lessons_.wear.contains({seat.id(), id}))
        continue;
      Entry& entry = plan.groups.at(seat.groups()[seat.provider(plan, name).depth]).at(name);
      entry.modifier = std::max(entry.modifier, wear_of(seat, occurrence));
    }
  }

  // An outer let! forces whichever let of that name an example has, and a let_it_be does not.
  void keep_eagerness(Plan& plan, const ExampleScope& seat) const {
    const auto is_gone = [&](const Part* part) {
      const auto group = plan.groups.find(part->group);
      return plan.merged.contains(part) || (group != plan.groups.end() && group->second.contains(part->name));
    };
    for (const auto& [id, occurrence] : seat.occurrences()) {
      if (!movable_.contains(occurrence.part) || seat.server(plan, occurrence) != nullptr) continue;
      std::vector<const Part*> forcing;
      for (const auto& [depth, part] : seat.declarations(occurrence.step->name)) {
        if (part != nullptr && part->is_eager()) forcing.push_back(part);
      }
      if (!forcing.empty() && std::ranges::all_of(forcing, is_gone)) plan.eager.insert(occurrence.part);
    }
  }

  const Planner& planner_;
  const Lessons& lessons_;
  const std::vector<Setup>& setups_;
  const Spec& spec_;
  std::set<const Part*> movable_;
};

Planner::Planner(const Observed& original) : original_(original), census_(original) {
  for (const auto& member : census_.members()) seats_.emplace_back(member);
}

Plan Planner::plan(const Lessons& lessons) const { return Drafter(*this, lessons).draft(); }

}  // namespace regreen::speedup
