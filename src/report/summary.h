#pragma once

#include <map>
#include <string>
#include <vector>

#include "journal/events.h"

namespace regreen {

// What a run's events add up to.
struct Summary {
  struct Task {
    std::string target;
    TaskEnded result;  // pending until it has ended
    Usage usage;
    Strings attempts;  // the verdict on each, in a line
    Findings failing_before;
    Findings unsettled;  // of the last attempt: the work left and the questions
  };

  std::string run;
  std::string recipe;
  std::string model;
  bool can_resume = true;  // `verify` stores no run
  bool is_whole_diff = false;
  bool is_brief = false;
  std::vector<Task> tasks;
  Usage usage;
  Strings skipped;
  std::map<std::string, std::size_t> places;  // index into `tasks`, by target

  void add(const Entry& entry);

  std::map<Status, int> statuses() const;
  int exit_status() const;
};

// The proposers that reports treat specially, as events name them.
constexpr std::string_view kByUser = "user";
constexpr std::string_view kByRules = "rules";

// Whether the run is `verify` with no recipe.
bool judges_whole_diff(const RunStarted& started);

// Whether one of the task's reasons is a question for a person, rather than a fault.
bool is_question(const Summary::Task& task, const Finding& reason);

// Whether the task leaves something for the user to do.
bool needs_attention(Status status);

// The reason that best explains the status. Null if there is none.
const Finding* main_reason(const TaskEnded& result);

// The first sentence of a finding with its place, for the end of a line: "a test was edited (test_m.py:12)".
std::string brief_text(const Finding& finding);

// Tasks that need attention for the same reason.
struct Cause {
  std::string check;
  std::string message;  // the message of the first such task
  Strings targets;
};

// The most common first.
std::vector<Cause> causes_in(const Summary& summary);

// The same for caveats, which have no check.
std::vector<Cause> caveats_in(const Summary& summary);

// The test cases of a migration that moves them one by one, from the figures `cases_migrated` and `cases_left`.
struct CaseTotals {
  struct Cause {
    std::string cause;
    int cases = 0;
    Strings targets;
  };

  int migrated = 0;
  int left = 0;
  int files_not_counted = 0;  // their tasks stopped before they had counted their cases
  std::vector<Cause> causes;  // cases that block others first, and then by the number of cases
};

// Nothing if no task counts cases.
std::optional<CaseTotals> case_totals_in(const Summary& summary);

// "20 cases: 12 migrated, 8 left".
std::string text_of(const CaseTotals& totals);

// What the kept changes save in each run of the tests, from the figures `milliseconds_before` and `milliseconds_after`.
struct TimeSaved {
  double seconds = 0;
  bool is_upper_bound = false;  // changes that have not landed were each timed without the others
  double cost_seconds = 0;      // the time of all tasks

  int runs_to_break_even() const;
};

// Nothing if no time is saved.
std::optional<TimeSaved> time_saved_in(const Summary& summary);
std::string text_of(const TimeSaved& saved);

std::string text_of(const Tally& tally);
std::string text_of(const Usage& usage);

// The counts, and any failure among `findings` that they leave out, such as a test file that does not load.
std::string tests_text(const Tally& tally, const Findings& findings);

// "3 passed (before: 1 passed, 2 failed)". Empty unless tests ran both before and after a change.
std::string tests_before_and_after(const Summary::Task& task);

// "5 accepted, 1 rejected".
std::string text_of(const std::map<Status, int>& statuses);

// A verdict in one line.
std::string verdict_line(const Findings& objections, const Findings& remaining, const std::optional<Tally>& tests);

}  // namespace regreen
