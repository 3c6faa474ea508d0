#pragma once

// What recipes/speedup/probe reports for one run of a spec. Ids increase with time, and paths are relative to the
// project's root.

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "base/text.h"
#include "testing/test_report.h"

namespace regreen::speedup {

// The let_it_be modifier that restores a shared record for each example, weakest first. `impossible` means that no
// modifier can.
enum class Refresh { none, reload, refind, impossible };

using CountByTable = std::map<std::string, int>;

struct Row {
  std::string table;
  std::map<std::string, std::string> cells;
};

// An example's use of a let's value or of an instance variable.
struct Use {
  int id = 0;
  std::string name;
  int source = 0;                           // the step that made it
  Refresh applied_refresh = Refresh::none;  // the modifier that was applied to a shared value
  Strings lost;                             // the in-memory state that the modifier dropped
  Refresh needed_refresh = Refresh::none;   // the modifier needed to undo the example's changes
  std::string change;                       // one of those changes, for messages
  Strings loaded;                           // the tables of the associations that the example loaded
  Strings holds;                            // the other uses whose objects this value references
  Strings memory;                           // state that is not in its row; instance variables start with @
  bool mocked = false;
};

// One execution of a let, a hook or an example's body, whose costs exclude those of nested steps. Or the making of an
// associated record by a factory, which has the factory's name, and whose costs are part of its parent's.
struct Step {
  int id = 0;
  int ended = 0;   // when the step ended, in the same sequence as the ids
  int parent = 0;  // the id of the step that was running when this step began
  std::string kind, name;
  std::string group;  // where a let is declared, or where shared set-up runs
  std::string file;   // empty for code in a gem
  int line = 0;
  Strings needs;  // the names of the lets that the step read
  bool raised = false;
  bool is_plain = false;  // an association is created, with no trait and no attribute given
  LinesByFile lines;      // the project's lines that it ran, if state was traced
  Strings variables;      // the instance variables that it added to the example

  int sql = 0;
  int creates = 0;
  double seconds = 0;
  CountByTable inserts;
  CountByTable factory_inserts;  // the part of the inserts that factories made
  Strings read, written;         // table names; `read` excludes reads by factories
  bool writes = false;
  bool writes_elsewhere = false;  // through a second connection

  std::vector<int> forced_at;  // the lines on the stack, in the outermost step's file
  bool acting = false;         // within the block of `expect { }`
  bool after_stub = false;
  bool after_expectation = false;  // after a mock expectation, such as `expect(x).to receive`
  bool sets_mocks = false;
  Strings stubbed;    // messages that a mock answered
  std::string clock;  // empty for the real time

  std::vector<Row> records;
  std::string summary;  // describes a value that is not a record
  Strings memory;
  bool unsaved = false;
  Strings loaded;         // the tables of the has_many and has_one associations that its records have loaded
  Strings saves;          // the lets, built unsaved, that a hook has saved
  std::vector<Use> uses;  // the shared values that this shared step used

  bool is_let() const { return kind == "let"; }
  bool is_hook() const { return kind == "hook"; }
  bool is_association() const { return kind == "association"; }
};

// What a stretch of an example does to a cell: a place outside the database that outlasts the example, such as a
// module's variable, a queue or the files. Only cells that change during the run are reported.
struct Access {
  std::string cell;  // worded for a message
  int at = 0;        // in the sequence of the ids
  int step = 0;      // 0 in an around or after hook

  bool own = false;      // the project's code takes part in the access
  bool reads = false;    // before it overwrites the cell, if it does
  bool names = false;    // it only names a collection, perhaps in a branch that is not taken, or to pass it to C code
  bool differs = false;  // the cell's value was not what it had been as the example began
  bool changes = false;  // the cell has another value afterwards
  bool resets = false;   // it sets the cell or removes from it without looking, even if that changes nothing
  bool overwrites = false;  // that reset leaves nothing of the old value
  bool empties = false;     // that reset leaves an empty collection, which is not a thread's own
  bool measures = false;    // a matcher for blocks makes the access, outside its block
  bool opaque = false;      // the cell is another process, so nothing is known of its content
  bool leaves = false;      // no access: the example ended with the cell changed
};

// One expectation that an example ran.
struct Check {
  int id = 0;
  std::string file;
  int line = 0;
  std::string matcher;
  std::string seen;     // a summary of the actual value
  bool stored = false;  // the expectation was on records, or its matcher ran a query
};

// A SQL statement whose result depended on shared rows that the example had not yet asked for.
struct SharedRowAccess {
  int owner = 0;   // the id of the shared step that made the rows
  int during = 0;  // the id of the step that ran the statement
  std::string table, sql;
};

// The source location of a group, a hook or a let.
struct Place {
  std::string id;  // set for a group
  std::string file;
  int line = 0;
  std::string group, name;  // set for a let
  bool shared = false;
};

// One RSpec example. Its id is RSpec's own, such as 1:2:1. An example that was not run counts as skipped.
struct Example : TestResult {
  int line = 0;
  std::string title;
  bool is_isolated = false;  // it ran in its own transaction
  bool loads_fixtures = false;
  bool loses_fixtures = false;              // it loaded them within a transaction that was already open
  Refresh default_refresh = Refresh::none;  // the modifier that the project gives each let_it_be here
  std::vector<Step> steps;
  std::vector<Step> associations;  // these two are set if state was traced
  std::vector<Access> accesses;
  std::vector<Use> uses;
  std::vector<Check> checks;
  std::vector<Place> arounds;
  std::vector<SharedRowAccess> shared_row_accesses;
  std::vector<Row> rows;  // the new rows when the example ended

  // Table names, excluding what factories access.
  Strings read;
  Strings listed;  // read other than by id
  Strings written;
  Strings callers;  // FILE:LINE:METHOD for each call that led to a SQL statement

  bool passed() const { return outcome == Outcome::passed; }
  const Step* step(int step_id) const;  // null unless it is one of `steps`
};

struct Factory {
  std::string name;
  int total = 0;
  int top_level = 0;
  double seconds = 0;
};

struct Trace {
  std::string error;  // an error outside any example
  int sql = 0;
  int creates = 0;
  double seconds = 0;  // from the first group's start to the last group's end
  double cpu_seconds = 0;
  double load_seconds = 0;
  std::vector<Factory> factories;
  std::vector<Place> groups, declarations;
  std::vector<Step> shared;
  std::vector<Example> examples;     // in the defined order, whatever order they ran in
  CountByTable leftovers;            // the rows that no rollback removed
  Strings uncompilable;              // those of Order::to_compile that Ruby refuses
  bool has_let_it_be = false;        // let_it_be is loaded
  bool has_test_prof = false;        // the test-prof gem is available
  bool has_factory_default = false;  // TestProf's FactoryDefault is loaded
  bool shares_fixtures = false;      // before_all loads fixtures ahead of its transaction
  bool has_cleaner = false;          // DatabaseCleaner is loaded

  int count(Outcome outcome) const;
  Tally tally() const { return {count(Outcome::passed), count(Outcome::failed), count(Outcome::skipped)}; }
  const Example* first_failure() const;
  bool green() const { return error.empty() && first_failure() == nullptr; }
};

Result<Trace> read_trace(const std::string& json);
Json trace_to_json(const Trace& trace);

// Whether the group or example `id` is `group`, or lies within it.
bool lies_in(std::string_view id, std::string_view group);

// 0 for a group at the top of its file.
int depth_of(std::string_view group);

}  // namespace regreen::speedup
