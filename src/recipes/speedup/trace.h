#pragma once

// What recipes/speedup/probe reports of one run of a spec. Ids grow with time, and paths are from the project's root.

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "base/text.h"

namespace regreen::speedup {

// How a shared record is made new for each example, from least to most. No modifier cures `nothing`.
enum class Refresh { none, reload, refind, nothing };

using CountByTable = std::map<std::string, int>;

struct Row {
  std::string table;
  std::map<std::string, std::string> cells;
};

// A let's value or an instance variable, from the moment that an example gets it.
struct Use {
  int id = 0;
  std::string name;
  int source = 0;                   // the step that made it
  Refresh renewal = Refresh::none;  // what was done to a shared value on the way
  Strings lost;                     // what that took from it
  Refresh wear = Refresh::none;     // what it would take to undo the example's changes to it
  std::string change;               // one of them
  Strings loaded;                   // the tables of associations that the example had it load
  Strings holds;                    // the other uses whose very objects it leads to
  Strings memory;                   // what it holds and its row does not; instance variables start with @
  bool mocked = false;
};

// One execution of a let, a hook or an example's body. Its costs leave out those of the steps that it causes.
struct Step {
  int id = 0;
  int ended = 0;
  int parent = 0;
  std::string kind, name;
  std::string group;  // where a let is declared, or where shared set-up runs
  std::string file;   // empty for a library's
  int line = 0;
  Strings needs;
  bool raised = false;

  int sql = 0;
  int creates = 0;
  double seconds = 0;
  CountByTable inserts;
  CountByTable manufactured;  // the part of the inserts that factories made
  Strings read, written;      // tables; the first apart from what factories read
  bool writes = false;
  bool writes_elsewhere = false;  // through a second connection

  std::vector<int> forced_at;  // the lines under way in the outermost step's file
  bool acting = false;         // within the block of `expect { }`
  bool after_stub = false;
  bool after_expectation = false;  // of a message
  bool sets_mocks = false;
  Strings stubbed;    // messages that a mock answered
  std::string clock;  // empty for the real time

  std::vector<Row> records;
  std::string summary;  // of a value that is no record
  Strings memory;
  bool unsaved = false;
  Strings saves;          // the lets, built unsaved, that a hook has saved
  std::vector<Use> uses;  // of shared values, by shared set-up

  bool is_let() const { return kind == "let"; }
  bool is_hook() const { return kind == "hook"; }
};

struct Check {
  int id = 0;
  std::string file;
  int line = 0;
  std::string matcher;
  std::string seen;
  bool stored = false;  // it looked at records, or its matcher ran a query
};

// A statement that met rows of shared set-up which the example had not asked for by then.
struct Sighting {
  int owner = 0;
  int during = 0;
  std::string table, sql;
};

// A group, a hook or a let, where it is written.
struct Place {
  std::string id;  // of a group
  std::string file;
  int line = 0;
  std::string group, name;  // of a let
  bool shared = false;
};

struct Example {
  std::string id;  // as RSpec numbers it, such as 1:2:1
  std::string file;
  int line = 0;
  std::string title;
  std::string status;  // empty if it was not run
  std::string message;
  bool is_isolated = false;  // in a transaction of its own
  std::vector<Step> steps;
  std::vector<Use> uses;
  std::vector<Check> checks;
  std::vector<Place> arounds;
  std::vector<Sighting> sightings;
  std::vector<Row> rows;  // at its end

  // Tables, apart from what factories do.
  Strings read;
  Strings listed;  // read other than by id
  Strings written;
  Strings callers;  // FILE:LINE:METHOD for each call that led to a statement

  bool passed() const { return status == "passed"; }
};

struct Factory {
  std::string name;
  int total = 0;
  int top_level = 0;
  double seconds = 0;
};

struct Trace {
  std::string error;  // outside any example
  int sql = 0;
  int creates = 0;
  double seconds = 0;  // from the first group's start to the last one's end
  double cpu_seconds = 0;
  double load_seconds = 0;
  std::vector<Factory> factories;
  std::vector<Place> groups, declarations;
  std::vector<Step> shared;
  std::vector<Example> examples;  // in the defined order, whichever was run
  CountByTable leftovers;
  bool has_recipe = false;     // let_it_be is loaded
  bool has_test_prof = false;  // it could be
  bool has_cleaner = false;

  int count(std::string_view status) const;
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
