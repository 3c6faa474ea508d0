#include "recipes/speedup/execution.h"

#include <algorithm>

namespace regreen::speedup {
namespace {

template <class Wanted>
const Step* first_of(const Steps& steps, Wanted wanted) {
  const auto found = std::ranges::find_if(steps, [&](const Step* step) { return wanted(*step); });
  return found != steps.end() ? *found : nullptr;
}

}  // namespace

const Part* SpecRun::part_of(const Step& step) const {
  const Role role = step.is_let() ? Role::let : step.is_hook() ? Role::hook : Role::example;
  return (*spec_files)[step.file].part_at(step.line, role, step.name);
}

const Part* SpecRun::part_of(const Place& place, Role role) const {
  return (*spec_files)[place.file].part_at(place.line, role, place.name);
}

std::vector<const Place*> SpecRun::declarations(std::string_view name, std::string_view within) const {
  std::vector<const Place*> found;
  for (const auto& place : trace.declarations) {
    if (place.name == name && lies_in(within, place.group)) found.push_back(&place);
  }
  std::ranges::sort(found, std::greater(), [](const Place* place) { return place->group.size(); });
  return found;
}

std::vector<const Place*> SpecRun::groups_around(const Example& example) const {
  std::vector<const Place*> found;
  for (const auto& group : trace.groups) {
    if (lies_in(example.id, group.id)) found.push_back(&group);
  }
  return found;
}

Execution::Execution(const SpecRun& run, const Example& example) : run_(&run), example_(&example) {
  for (const auto& step : run.trace.shared) {
    if (lies_in(example.id, step.group)) steps_.push_back(&step);
  }
  first_own_id_ = steps_.empty() ? 0 : steps_.back()->id + 1;
  for (const auto& step : example.steps) steps_.push_back(&step);
}

const Step* Execution::step(int id) const {
  return first_of(steps_, [&](const Step& step) { return step.id == id; });
}

const Step* Execution::body() const {
  return first_of(steps_, [](const Step& step) { return step.kind == "body"; });
}

const Step* Execution::let(std::string_view name) const {
  const auto declared = run_->declarations(name, example_->id);
  if (declared.empty()) return nullptr;
  return first_of(steps_, [&](const Step& step) { return step.name == name && step.group == declared.front()->group; });
}

const Use* Execution::use(std::string_view name) const {
  const auto found = std::ranges::find(example_->uses, name, &Use::name);
  return found != example_->uses.end() ? &*found : nullptr;
}

Steps Execution::used_lets() const {
  Steps users;
  std::ranges::copy_if(steps_, std::back_inserter(users),
                       [&](const Step* candidate) { return !shares(*candidate) || candidate->is_hook(); });
  for (std::size_t i = 0; i < users.size(); ++i) {
    for (const auto& name : users[i]->needs) {
      const Step* needed = let(name);
      if (needed != nullptr && std::ranges::count(users, needed) == 0) users.push_back(needed);
    }
  }
  std::erase_if(users, [](const Step* candidate) { return !candidate->is_let(); });
  return users;
}

std::string Execution::table_behind_loaded_association(const Step& let) const {
  for (const Step* later : steps_) {
    const auto table = std::ranges::find_first_of(let.loaded, later->written);
    if (later->ended > let.ended && table != let.loaded.end()) return *table;
  }
  return "";
}

const Step* Execution::counterpart(const Step& step, const Execution& other) const {
  if (step.kind == "body") return body();
  const Part* part = other.part_of(step);
  if (const Step* named = step.is_let() ? let(step.name) : nullptr) {
    // A let that calls super() also runs the let that it overrides, so two steps can have the same name.
    const Step* alike = first_of(steps_, [&](const Step& candidate) {
      return candidate.name == step.name && part != nullptr && part_of(candidate) != nullptr &&
             part_of(candidate)->body == part->body;
    });
    return other.let(step.name) == &step || alike == nullptr ? named : alike;
  }
  const Strings work = part != nullptr ? part->work : Strings();
  return first_of(steps_, [&](const Step& candidate) {
    const Part* own = part_of(candidate);
    const bool may_be =
        candidate.is_hook() || (candidate.is_let() && step.is_hook() && other.let(candidate.name) == nullptr);
    return may_be && own != nullptr && !work.empty() && has(own->work, work.front());
  });
}

}  // namespace regreen::speedup
