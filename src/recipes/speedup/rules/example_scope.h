#pragma once

#include "recipes/speedup/rules/plan.h"

namespace regreen::speedup {

// An example of the original spec, with the groups and let declarations that are visible from it.
class ExampleScope {
 public:
  // Where a name gets its value from.
  struct Provider {
    int depth = -1;
    const Entry* entry = nullptr;  // null if the original declaration is still in force
  };

  explicit ExampleScope(const SetupIndex::IndexedExample& indexed_example);

  const std::string& id() const { return indexed_example_->execution.example().id; }
  const Execution& execution() const { return indexed_example_->execution; }
  const std::map<int, Occurrence>& occurrences() const { return indexed_example_->occurrences; }
  const Occurrence* occurrence(int setup) const;
  const Occurrence* occurrence(const std::string& name) const;

  // Whether a group around the example may use before_all.
  bool allows_shared_rows() const;

  // The enclosing groups, outermost first. A group that the rules may not edit is null. The example itself comes last
  // if it could be put in a group of its own.
  const std::vector<const Part*>& groups() const { return groups_; }
  int depth_of(const Part* group) const;
  std::string_view group_id(int depth) const { return places_[depth]->id; }

  // The original declarations of a name, innermost first, each with the depth of its group.
  const std::vector<std::pair<int, const Part*>>& declarations(const std::string& name) const;

  Provider provider(const Plan& plan, const std::string& name) const;

  // Whether `plan` shares one of the example's own steps.
  bool shares(const Plan& plan, const Step& step) const;

  // The shared entry that replaces an occurrence in `plan`, or null.
  const Entry* shared_entry(const Plan& plan, const Occurrence& occurrence) const;

 private:
  const SetupIndex::IndexedExample* indexed_example_;
  std::vector<const Place*> places_;
  std::vector<const Part*> groups_;
  std::map<std::string, std::vector<std::pair<int, const Part*>>> declarations_;
};

// Whether a let or a hook is written such that it can be shared, copied or moved as it stands.
bool is_movable(const Part* part, const Spec& spec);

// Whether a let belongs to a shared context, and a copy of it in the spec would override it.
bool can_be_overridden(const Part* part);

}  // namespace regreen::speedup
