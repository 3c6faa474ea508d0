#pragma once

// Converts the types in probe_protocol.h to and from JSON. A missing field gets its default value.

#include "recipes/enzyme/probe_protocol.h"
#include "testing/outcome_json.h"

namespace regreen::enzyme {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SwitchMutant, site, kind, detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MutatedValue, original, mutated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CaseResult, round, index, title, outcome, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SiteCoverage, index, site, seen)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Value, type, text, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Element, parent, tag, attributes, content, text, roles, labels, name,
                                                hidden)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DomSnapshot, html, elements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StubPlan, site, stubs, opened, children, skips_lifecycle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TreeNode, name, kind, elements, is_stub, is_own, copies, position)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(WrapperAccess, site, index, member, arguments, value, selects, made_at,
                                                root_site, root_name, root_is_class, is_root, is_shallow, dived_into,
                                                renders_argument, context_path, problem, dom_snapshot, container,
                                                receiver, selected, selector, matching, stubs, is_plain_markup, state,
                                                inner_html, outer_html, argument_html)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SnapshotCandidate, site, index, key, element, container, fragment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunResult, error, tests, fired, mutated_values, undeclared_rounds,
                                                assertions, coverage, loaded, has_jest_dom, uses, dom_snapshots,
                                                snapshot_candidates, updating_statements, stub_plans, uses_with_stubs,
                                                dom_snapshots_with_stubs)

}  // namespace regreen::enzyme
