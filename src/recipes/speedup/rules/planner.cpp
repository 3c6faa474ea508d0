#include "recipes/speedup/rules/planner.h"

#include <algorithm>

#include "recipes/speedup/rules/fewer_creates.h"

namespace regreen::speedup {
namespace {

// The least that each kind of edit must save, as a fraction of the file's creates and SQL statements.
constexpr double kCostOfEditInPlace = 0.0005;
constexpr double kCostOfMerging = 0.001;
constexpr double kCostOfNewLet = 0.002;
constexpr double kCostOfNewGroup = 0.01;
constexpr double kCostOfFreeLet = 0.02;  // a let that costs nothing, and is shared only since another is built from it

// The estimated SQL statements for a reload or refind, including associations that load again.
constexpr double kStatementsPerRefresh = 1.5;

constexpr int kMostToLoseSharing = 1;

using ExampleScopes = std::vector<const ExampleScope*>;

bool is_variable(const std::string& name) { return name.starts_with('@'); }

}  // namespace

class Planner::PlanBuilder {
 public:
  PlanBuilder(const Planner& planner, const Constraints& constraints)
      : planner_(planner),
        constraints_(constraints),
        setups_(planner.setup_index_.setups()),
        spec_(planner.original_.spec_files->target()) {
    for (const auto& part : spec_.parts()) {
      if (part.role != Role::group && is_movable(&part, spec_)) movable_.insert(&part);
    }
    for (const auto& setup : setups_) literals_.push_back(literals_for(setup));
    usable_ = movable_;
    for (const auto& scope : constraints.adds_no_lines ? std::vector<ExampleScope>() : planner.scopes_) {
      for (const auto& [setup, occurrence] : scope.occurrences()) {
        if (can_be_overridden(occurrence.part)) usable_.insert(occurrence.part);
      }
    }
  }

  Plan build() const {
    Plan plan;
    for (const auto& group : spec_.parts()) {
      const ExampleScopes scopes = group.role == Role::group ? scopes_in(&group) : ExampleScopes();
      while (auto better = best_edit(plan, &group, scopes)) plan = std::move(*better);
    }
    for (const auto& scope : planner_.scopes_) {
      choose_modifiers(plan, scope);
      keep_eagerness(plan, scope);
    }
    if (!constraints_.adds_no_lines)
      add_factory_defaults(plan, planner_.scopes_, planner_.setup_index_.state(), constraints_);
    add_stubbed_records(plan, planner_.scopes_, planner_.setup_index_.state(), constraints_);
    for (const Part* part : movable_) {
      if (literal_of(part) && is_left_unused(plan, *part)) plan.merged.insert(part);
    }
    return plan;
  }

 private:
  LiteralLets literals_for(const Setup& setup) const {
    LiteralLets literals;
    const bool calls_factory = setup.part != nullptr && !setup.name.empty() && is_one_factory_call(*setup.part);
    for (const int need : calls_factory ? setup.needs : std::vector<int>()) {
      if (const auto literal = literal_of(setups_[need].part)) literals[setups_[need].name] = *literal;
    }
    return literals;
  }

  // Whether each mention of a literal let, in this file or in a run, is by a let that now holds the literal.
  bool is_left_unused(const Plan& plan, const Part& let) const {
    std::vector<Node> holders = {let.call};
    for (const auto& [group, entries] : plan.groups) {
      for (const auto& [key, entry] : entries) {
        if (entry.part == &let || (!entry.is_shared && has_word(entry.part->call.text(), let.name))) return false;
        if (entry.literals.contains(let.name) && entry.part->group == group) holders.push_back(entry.part->call);
      }
    }
    bool has_other_mention = false;
    spec_.source().root().walk([&](const Node& node) {
      const bool is_called_on_another = node.parent().field("method") == node && node.parent().field("receiver");
      const bool is_key = node.parent().field("key") == node && node.parent().field("value");
      has_other_mention |=
          (node.text() == let.name || node.text() == ":" + let.name) && !is_called_on_another && !is_key;
      return std::ranges::count(holders, node) == 0;
    });
    const auto needs_it = [&](const ExampleScope& scope) {
      return std::ranges::any_of(scope.execution().example().steps, [&](const Step& step) {
        return has(step.needs, let.name) && !scope.shares(plan, step);
      });
    };
    return holders.size() > 1 && !has_other_mention && std::ranges::none_of(planner_.scopes_, needs_it);
  }

  ExampleScopes scopes_in(const Part* group) const {
    ExampleScopes scopes;
    for (const auto& scope : planner_.scopes_) {
      if (scope.depth_of(group) >= 0) scopes.push_back(&scope);
    }
    return scopes;
  }

  std::optional<Plan> best_edit(const Plan& plan, const Part* group, const ExampleScopes& scopes) const {
    std::optional<Plan> best;
    double least = scopes.empty() ? 0 : cost_of(plan, scopes).value_or(0);
    for (const int setup : candidates(plan, group, scopes)) {
      Plan changed = plan;
      const auto cost = share(changed, setup, group, scopes) ? cost_of(changed, scopes) : std::nullopt;
      if (!cost || *cost >= least) continue;
      least = *cost;
      best = std::move(changed);
    }
    return best;
  }

  // The set-up declared in the group, and the lets repeated in more than one of its children.
  std::vector<int> candidates(const Plan& plan, const Part* group, const ExampleScopes& scopes) const {
    std::map<int, std::set<const void*>> branches;
    std::map<int, int> runs;
    std::set<int> written_here;
    for (const ExampleScope* scope : scopes) {
      const auto below = static_cast<std::size_t>(scope->depth_of(group)) + 1;
      const Part* branch = below < scope->groups().size() ? scope->groups()[below] : nullptr;
      for (const auto& [setup, occurrence] : scope->occurrences()) {
        if (!may_be_shared(occurrence) || scope->shared_entry(plan, occurrence) != nullptr) continue;
        ++runs[setup];
        branches[setup].insert(branch != nullptr ? static_cast<const void*>(branch) : scope);
        const auto& declared = scope->declarations(occurrence.step->name);
        if (occurrence.part->group == group || (!declared.empty() && declared.front().first == scope->depth_of(group)))
          written_here.insert(setup);
      }
    }
    std::vector<int> found;
    for (const auto& [setup, count] : runs) {
      const bool is_let = !setups_[setup].name.empty();
      if (count > 1 && (written_here.contains(setup) || (is_let && branches[setup].size() > 1))) found.push_back(setup);
    }
    return found;
  }

  // A subject that is no record is the act under test.
  bool may_be_shared(const Occurrence& occurrence) const {
    return occurrence.trap.empty() && usable_.contains(occurrence.part) &&
           (!occurrence.part->is_subject() || (!occurrence.step->records.empty() && !constraints_.adds_no_lines));
  }

  // Adds the entries that make `group` share a set-up. cost_of() checks whether they suit every example.
  bool share(Plan& plan, int id, const Part* group, const ExampleScopes& scopes) const {
    const Setup& setup = setups_[id];
    const auto is_user = [&](const ExampleScope* scope) { return scope->occurrence(id) != nullptr; };
    const auto forbids_sharing = [&](const ExampleScope* scope) {
      return constraints_.excluded_from_groups.contains({scope->id(), id}) || !scope->allows_shared_rows();
    };
    const Part* part = (*std::ranges::find_if(scopes, is_user))->occurrence(id)->part;
    if (!usable_.contains(part) || (constraints_.adds_no_lines && part->group != group) ||
        std::ranges::any_of(scopes, forbids_sharing))
      return false;
    if (const Entries& own = plan.groups[group]; own.contains(key_of(*part)) && own.at(key_of(*part)).is_shared)
      return false;

    // Add a hook before its dependencies, since an unsaved record can be shared only if the hook that saves it is
    // shared.
    if (part->role == Role::hook) plan.groups[group][key_of(*part)] = {id, part};
    const LiteralLets& literals = literals_.at(id);
    for (const int need : setup.needs) {
      if (literals.contains(setups_[need].name)) continue;
      const auto has_dependency = [&](const ExampleScope* scope) {
        return is_user(scope) && is_available(plan, *scope, need, scope->depth_of(group));
      };
      if (std::ranges::none_of(scopes, has_dependency) && !share(plan, need, group, scopes)) return false;
    }
    if (part->role == Role::hook) return std::ranges::all_of(scopes, is_user);

    ExampleScopes suited;
    std::ranges::copy_if(scopes, std::back_inserter(suited),
                         [&](const ExampleScope* scope) { return suits(plan, *scope, id, scope->depth_of(group)); });
    const Part* own = declaration_in(*group, setup.name);
    if (suited.empty() || (own != nullptr && (own->body != part->body || !movable_.contains(own)))) return false;
    plan.groups[group][setup.name] = {.setup = id, .part = own != nullptr ? own : part, .literals = literals};
    merge_equals(plan, id, group, scopes, suited);
    return std::ranges::all_of(scopes, [&](const ExampleScope* scope) {
      return restore_if_unsuited(plan, setup.name, group, *scope, suited);
    });
  }

  const Part* declaration_in(const Part& group, const std::string& name) const {
    const Part* last = nullptr;
    for (const auto& part : spec_.parts()) {
      if (part.group == &group && part.role == Role::let && part.name == name) last = &part;
    }
    return last;
  }

  void merge_equals(Plan& plan, int id, const Part* group, const ExampleScopes& scopes,
                    const ExampleScopes& suited) const {
    const std::string& name = setups_[id].name;
    std::map<const Part*, bool> is_mergeable_by_part;
    for (const ExampleScope* scope : scopes) {
      const auto& declared = scope->declarations(name);
      const int depth = scope->depth_of(group);
      if (declared.empty() || declared.front().first <= depth) continue;
      const bool is_alone = declared.size() == 1 || declared[1].first <= depth;
      is_mergeable_by_part.try_emplace(declared.front().second, true).first->second &=
          is_alone && movable_.contains(declared.front().second) && !declared.front().second->is_subject() &&
          std::ranges::count(suited, scope) > 0;
    }
    for (const auto& [part, is_mergeable] : is_mergeable_by_part) {
      if (is_mergeable) plan.merged.insert(part);
    }
  }

  // Restores the per-example let for an example that cannot share it. The let goes in the outermost group without a
  // sharing example. Failing that, it goes in the example's own group if few examples lose by that, or in a new group.
  bool restore_if_unsuited(Plan& plan, const std::string& name, const Part* group, const ExampleScope& scope,
                           const ExampleScopes& suited) const {
    const Occurrence* occurrence = scope.occurrence(name);
    const int depth = scope.depth_of(group);
    if (occurrence == nullptr || scope.provider(plan, name).depth != depth || std::ranges::count(suited, &scope) > 0)
      return true;
    const Part* target_group = nullptr;
    for (auto inner = scope.groups().begin() + depth + 1; inner != scope.groups().end(); ++inner) {
      if (*inner == nullptr) continue;
      const auto sharing =
          std::ranges::count_if(suited, [&](const ExampleScope* other) { return other->depth_of(*inner) >= 0; });
      target_group = *inner;
      const bool is_own_group =
          inner + 1 == scope.groups().end() || (inner[1] != nullptr && inner[1]->role == Role::example);
      if (sharing == 0 || (is_own_group && sharing <= kMostToLoseSharing)) break;
    }
    if (target_group == nullptr || constraints_.adds_no_lines || !usable_.contains(occurrence->part)) return false;
    plan.groups[target_group][name] = {occurrence->setup, occurrence->part, false};
    return true;
  }

  // Whether shared set-up at `depth` would read the same value as the example does.
  bool is_available(const Plan& plan, const ExampleScope& scope, int id, int depth) const {
    const ExampleScope::Provider provider = scope.provider(plan, setups_[id].name);
    const bool is_shared =
        provider.entry != nullptr ? provider.entry->is_shared && provider.entry->setup == id : setups_[id].is_shared;
    return is_shared && provider.depth <= depth;
  }

  bool suits(const Plan& plan, const ExampleScope& scope, int id, int depth) const {
    const Occurrence* occurrence = scope.occurrence(id);
    if (occurrence == nullptr || !may_be_shared(*occurrence) || constraints_.unshared.contains({scope.id(), id}))
      return false;
    const auto is_ready = [&](int need) {
      return literals_.at(id).contains(setups_[need].name) || is_available(plan, scope, need, depth);
    };
    return refresh_needed_by(scope, *occurrence) <= strongest_modifier(plan, scope, *occurrence) &&
           std::ranges::all_of(setups_[id].needs, is_ready) &&
           (occurrence->step->is_let() || follows_shared_hooks(plan, scope, *occurrence));
  }

  static bool follows_shared_hooks(const Plan& plan, const ExampleScope& scope, const Occurrence& hook) {
    return std::ranges::all_of(scope.occurrences(), [&](const auto& entry) {
      const Step& step = *entry.second.step;
      const bool may_be_reordered = !step.writes && only_makes_records(*hook.part);
      return !step.is_hook() || may_be_reordered || step.id >= hook.step->id ||
             scope.shared_entry(plan, entry.second) != nullptr;
    });
  }

  Refresh refresh_needed_by(const ExampleScope& scope, const Occurrence& occurrence) const {
    const auto constraint = constraints_.needed_refresh.find({scope.id(), occurrence.setup});
    Refresh needed_refresh = constraint != constraints_.needed_refresh.end() ? constraint->second : Refresh::none;
    for (const auto& use : scope.execution().example().uses) {
      if (use.source == occurrence.step->id)
        needed_refresh =
            std::max({needed_refresh, use.needed_refresh, use.loaded.empty() ? Refresh::none : Refresh::reload});
    }
    return needed_refresh;
  }

  // The strongest safe modifier. A reload drops unsaved attributes, and a refind also drops attributes that have no
  // column.
  Refresh strongest_modifier(const Plan& plan, const ExampleScope& scope, const Occurrence& occurrence) const {
    const Step& step = *occurrence.step;
    const auto saves_record = [&](const auto& other) {
      return has(other.second.step->saves, step.name) && scope.shared_entry(plan, other.second) != nullptr;
    };
    if (step.records.empty() || (step.unsaved ? std::ranges::none_of(scope.occurrences(), saves_record)
                                              : !std::ranges::all_of(step.memory, is_variable)))
      return Refresh::none;
    if (!scope.execution().table_behind_loaded_association(step).empty()) return Refresh::none;
    const auto constraint = constraints_.strongest_modifier.find(occurrence.setup);
    if (constraint != constraints_.strongest_modifier.end()) return constraint->second;
    return std::ranges::any_of(step.memory, is_variable) ? Refresh::reload : Refresh::refind;
  }

  double fraction_of(double creates, double statements) const {
    return cost_fraction(planner_.original_.trace, creates, statements);
  }

  // The cost of these examples' set-up plus the cost of the edits. Returns nothing if the plan does not suit every
  // example.
  std::optional<double> cost_of(const Plan& plan, const ExampleScopes& scopes) const {
    double cost = kCostOfMerging * static_cast<double>(plan.merged.size());
    std::set<std::pair<const Entry*, std::string_view>> made;
    for (const ExampleScope* scope : scopes) {
      for (const auto& [id, occurrence] : scope->occurrences()) {
        const Step& step = *occurrence.step;
        const Entry* shared_entry = scope->shared_entry(plan, occurrence);
        if (shared_entry == nullptr) {
          cost += setups_[id].is_shared ? 0 : fraction_of(step.creates, step.sql);
          continue;
        }
        const int depth = scope->provider(plan, key_of(*occurrence.part)).depth;
        if (shared_entry->setup != id || !suits(plan, *scope, id, depth)) return std::nullopt;
        // A group declared in a loop runs its shared set-up once per iteration.
        if (made.emplace(shared_entry, scope->group_id(depth)).second)
          cost += step.sql + step.creates > 0 ? fraction_of(step.creates, step.sql) : kCostOfFreeLet;
        const Refresh by_default = step.records.empty() ? Refresh::none : scope->execution().example().default_refresh;
        if (std::max(by_default, refresh_needed_by(*scope, occurrence)) != Refresh::none)
          cost += fraction_of(0, kStatementsPerRefresh);
      }
    }
    for (const auto& [group, entries] : plan.groups) {
      if (group->role == Role::example) cost += kCostOfNewGroup;
      for (const auto& [key, entry] : entries) cost += entry.part->group == group ? kCostOfEditInPlace : kCostOfNewLet;
    }
    return cost;
  }

  // A value that only shared set-up reads needs no modifier.
  void choose_modifiers(Plan& plan, const ExampleScope& scope) const {
    for (const auto& [id, occurrence] : scope.occurrences()) {
      if (!occurrence.step->is_let() || scope.shared_entry(plan, occurrence) == nullptr) continue;
      const std::string& name = occurrence.step->name;
      const auto reads_let = [&](const Step& step) {
        const auto own =
            std::ranges::find(scope.occurrences(), &step, [](const auto& candidate) { return candidate.second.step; });
        return !step.file.empty() && has(step.needs, name) &&
               (own == scope.occurrences().end() || scope.shared_entry(plan, own->second) == nullptr);
      };
      Entry& entry = plan.groups.at(scope.groups()[scope.provider(plan, name).depth]).at(name);
      if (!occurrence.step->records.empty()) entry.by_default = scope.execution().example().default_refresh;
      entry.strongest = std::min(entry.strongest, strongest_modifier(plan, scope, occurrence));
      if (std::ranges::none_of(scope.execution().example().steps, reads_let) &&
          !constraints_.needed_refresh.contains({scope.id(), id}))
        continue;
      entry.modifier = std::max(entry.modifier, refresh_needed_by(scope, occurrence));
    }
  }

  // An outer let! also makes inner lets of that name eager, but let_it_be does not. So those lets must become let!.
  void keep_eagerness(Plan& plan, const ExampleScope& scope) const {
    const auto is_gone = [&](const Part* part) {
      const auto group = plan.groups.find(part->group);
      return plan.merged.contains(part) || (group != plan.groups.end() && group->second.contains(part->name));
    };
    for (const auto& [id, occurrence] : scope.occurrences()) {
      if (!movable_.contains(occurrence.part) || scope.shared_entry(plan, occurrence) != nullptr) continue;
      std::vector<const Part*> eager_declarations;
      for (const auto& [depth, part] : scope.declarations(occurrence.step->name)) {
        if (part != nullptr && part->is_eager()) eager_declarations.push_back(part);
      }
      if (!eager_declarations.empty() && std::ranges::all_of(eager_declarations, is_gone))
        plan.eager.insert(occurrence.part);
    }
  }

  const Planner& planner_;
  const Constraints& constraints_;
  const std::vector<Setup>& setups_;
  const Spec& spec_;
  std::vector<LiteralLets> literals_;  // by set-up
  std::set<const Part*> movable_;
  std::set<const Part*> usable_;  // those, and the lets that a copy can override
};

Planner::Planner(const SpecRun& original, const SetupIndex& setup_index)
    : original_(original), setup_index_(setup_index) {
  for (const auto& indexed_example : setup_index_.examples()) scopes_.emplace_back(indexed_example);
}

Plan Planner::plan(const Constraints& constraints) const { return PlanBuilder(*this, constraints).build(); }

}  // namespace regreen::speedup
