#include "recipes/enzyme/rules/wrapper_uses.h"

#include <algorithm>

#include "recipes/enzyme/instrument_tests.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

Wanted wanted_by(const WrapperAccess& use) {
  const std::size_t count = elements_of(use.receiver).size();
  const bool is_of_list = is_one_of(use.member, {"length", "at", "eq", "first", "last", "map", "forEach", "filter",
                                                 "filterWhere", "not", "slice", "some", "every", "reduce"});
  if (is_of_list || count > 1) return {Shape::list, Purpose::count};
  const bool reads_text = is_one_of(use.member, {"text", "html", "contains", "prop", "props", "getDOMNode"});
  return {count == 0 ? Shape::optional : Shape::element, reads_text ? Purpose::text : Purpose::any};
}

}  // namespace

ElementIndexes elements_of(const std::vector<TreeNode>& nodes) {
  std::set<int> indexes;
  for (const auto& node : nodes) indexes.insert(node.elements.begin(), node.elements.end());
  return {indexes.begin(), indexes.end()};
}

bool returns_same_nodes(std::string_view method) {
  return is_one_of(method, {"update", "hostNodes", "dive", "shallow", "render"});
}

bool is_action(std::string_view method) {
  return is_one_of(method, {"simulate", "setProps", "setState", "setContext", "unmount", "detach"});
}

WrapperUses::WrapperUses(const Original& original) : file_(original.file), recording_(original.recording) {
  for (const auto& use : recording_.uses) plain_.emplace(use.site, &use);
  for (const auto& use : recording_.uses_with_stubs) with_stubs_.emplace(use.site, &use);
  group_selections();
}

void WrapperUses::group_selections() {
  std::map<int, int> joined;  // from a site that makes selections to another site of its group
  const auto first_of = [&](int site) {
    while (joined.contains(site)) site = joined.at(site);
    return site;
  };
  // With stubs, each node has an element, so that recording is the better guide where there is any.
  const auto& uses = recording_.uses_with_stubs.empty() ? recording_.uses : recording_.uses_with_stubs;
  std::map<int, int> made_for;  // by the site of a use
  for (const auto& use : uses) {
    if (use.is_root || use.made_at == 0) continue;
    const int other = first_of(made_for.try_emplace(use.site, use.made_at).first->second);
    if (const int own = first_of(use.made_at); own != other) joined[std::max(own, other)] = std::min(own, other);
  }
  std::map<int, Wanted> wanted;
  for (const auto& use : uses) {
    // A callback gets single elements, and only a group's lowest site can be that of a callback.
    if (use.is_root || !use.problem.empty() || first_of(use.made_at) <= 0) continue;
    Wanted& all = wanted[first_of(use.made_at)];
    all = {std::max(all.shape, wanted_by(use).shape), std::max(all.purpose, wanted_by(use).purpose)};
  }
  for (const auto& use : uses) groups_[use.made_at] = {first_of(use.made_at), wanted[first_of(use.made_at)]};
}

SelectionGroup WrapperUses::group_made_at(int site) const {
  return groups_.contains(site) ? groups_.at(site) : SelectionGroup{site, {Shape::list, Purpose::count}};
}

Uses WrapperUses::at(int site, const std::set<int>& cases, const Sites& stubbed) const {
  Uses found;
  for (const auto* uses : {&plain_, &with_stubs_}) {
    for (auto [entry, end] = uses->equal_range(site); entry != end; ++entry) {
      const WrapperAccess& use = *entry->second;
      const bool needs_stubs = stubbed.contains(use.root_site) && !with_stubs_.empty();
      if (needs_stubs == (uses == &with_stubs_) && (use.index < 0 || cases.contains(use.index))) found.push_back(&use);
    }
  }
  return found;
}

bool WrapperUses::has_stubs(const WrapperAccess& use) const {
  const auto& uses = recording_.uses_with_stubs;
  return !uses.empty() && !std::less()(&use, &uses.front()) && !std::less()(&uses.back(), &use);
}

Uses WrapperUses::alongside(const WrapperAccess& use) const {
  Uses found;
  for (const auto& other : has_stubs(use) ? recording_.uses_with_stubs : recording_.uses) {
    if (other.problem.empty()) found.push_back(&other);
  }
  return found;
}

const DomSnapshot& WrapperUses::dom_of(const WrapperAccess& use) const {
  static const DomSnapshot none;
  const auto& snapshots = has_stubs(use) ? recording_.dom_snapshots_with_stubs : recording_.dom_snapshots;
  return use.dom_snapshot < std::ssize(snapshots) ? snapshots[use.dom_snapshot] : none;
}

const WrapperAccess* WrapperUses::first_in(const Node& code) const {
  const auto first = plain_.upper_bound(static_cast<int>(code.span().begin));
  return first != plain_.end() && first->first <= site_of(code) ? first->second : nullptr;
}

const WrapperAccess* WrapperUses::first_on(const Node& expression) const {
  const Call taking = js::call_taking(expression);
  const Node site = taking.is("", "expect") ? taking.callee : js::member_on(expression);
  const auto use = site ? plain_.find(site_of(site)) : plain_.end();
  return use != plain_.end() ? use->second : nullptr;
}

Sites WrapperUses::shallow_renderings_of(int index) const {
  Sites sites;
  for (const auto& use : recording_.uses) {
    if (use.index == index && stub_plan_at(use.root_site) != nullptr) sites.insert(use.root_site);
  }
  return sites;
}

const StubPlan* WrapperUses::stub_plan_at(int site) const {
  const auto plan = std::ranges::find(recording_.stub_plans, site, &StubPlan::site);
  return plan != recording_.stub_plans.end() ? &*plan : nullptr;
}

bool WrapperUses::is_class_that_stays_mounted(int site) const {
  return std::ranges::all_of(recording_.uses, [&](const WrapperAccess& use) {
    return use.root_site != site || (use.root_is_class && use.member != "unmount");
  });
}

Call WrapperUses::rendering_at(int site) const {
  const std::vector<Call> calls = js::calls_in(file_.root());
  const auto call = std::ranges::find(calls, site, [](const Call& other) { return site_of(other.callee); });
  return call != calls.end() ? *call : Call();
}

}  // namespace regreen::enzyme
