#include "recipes/speedup/trace.h"

#include <algorithm>

#include "testing/outcome_json.h"

namespace regreen::speedup {

// NOLINTBEGIN(*-avoid-c-arrays): the library's macro uses a C array
NLOHMANN_JSON_SERIALIZE_ENUM(Refresh, {{Refresh::none, "none"},
                                       {Refresh::reload, "reload"},
                                       {Refresh::refind, "refind"},
                                       {Refresh::impossible, "impossible"}})
// NOLINTEND(*-avoid-c-arrays)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Row, table, cells)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Use, id, name, source, applied_refresh, lost, needed_refresh, change,
                                                loaded, holds, memory, mocked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Step, id, ended, parent, kind, name, group, file, line, needs, raised,
                                                sql, creates, seconds, inserts, factory_inserts, read, written, writes,
                                                writes_elsewhere, forced_at, acting, after_stub, after_expectation,
                                                sets_mocks, stubbed, clock, records, summary, memory, unsaved, saves,
                                                uses, is_plain, lines, variables, loaded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Access, cell, at, step, own, reads, names, differs, changes, resets,
                                                overwrites, empties, measures, opaque, leaves)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Check, id, file, line, matcher, seen, stored)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SharedRowAccess, owner, during, table, sql)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Place, id, file, line, group, name, shared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Example, id, file, line, title, outcome, message, is_isolated, steps,
                                                uses, checks, arounds, shared_row_accesses, rows, read, listed, written,
                                                callers, loads_fixtures, loses_fixtures, default_refresh, associations,
                                                accesses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Factory, name, total, top_level, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Trace, error, sql, creates, seconds, cpu_seconds, load_seconds,
                                                factories, groups, declarations, shared, examples, leftovers,
                                                has_let_it_be, has_test_prof, has_cleaner, has_factory_default,
                                                shares_fixtures, uncompilable)

const Step* Example::step(int step_id) const {
  const auto found = std::ranges::find(steps, step_id, &Step::id);
  return found != steps.end() ? &*found : nullptr;
}

int Trace::count(Outcome outcome) const {
  return static_cast<int>(std::ranges::count(examples, outcome, &Example::outcome));
}

const Example* Trace::first_failure() const {
  const auto failed = std::ranges::find(examples, Outcome::failed, &Example::outcome);
  return failed != examples.end() ? &*failed : nullptr;
}

Result<Trace> read_trace(const std::string& json) try {
  return Json::parse(json).get<Trace>();
} catch (const Json::exception& error) {
  return fail(ErrorKind::environment, "RSpec's report is damaged: {}", error.what());
}

Json trace_to_json(const Trace& trace) { return trace; }

bool lies_in(std::string_view id, std::string_view group) {
  return id.starts_with(group) && (id.size() == group.size() || id[group.size()] == ':');
}

int depth_of(std::string_view group) { return static_cast<int>(std::ranges::count(group, ':')); }

}  // namespace regreen::speedup
