#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/process.h"
#include "journal/records.h"

namespace regreen {

enum class Outcome { passed, failed, skipped };

// All text here is printable and of bounded size. Paths are from the project's root, and empty where not known.
struct TestResult {
  std::string runner;
  std::string id;    // does not change when the code under test does; several tests may share an id
  std::string name;  // as the test file spells it, without groups or parameters
  std::string file;
  Outcome outcome = Outcome::skipped;
  Seconds time{};
  std::string message;   // why it failed or was skipped
  std::string selector;  // what its runner needs to run it alone; empty where it cannot
};

// A failure outside any test: a file that does not load or compile, an unhandled rejection, a runner that died.
struct RunError {
  std::string file;
  std::string message;
};

// Line numbers, by the path of a file of the project.
using LinesByFile = std::map<std::string, std::set<int>>;

struct Coverage {
  std::map<std::string, LinesByFile> by_test;  // by id, with the test's own set-up and tear-down
  LinesByFile outside_tests;                   // as files load, and in set-up that several tests share
};

// What one test command did, over all the runners that it started.
struct TestReport {
  Strings runners;                // the runners that started; if empty, only the exit status is known
  std::vector<TestResult> tests;  // in the order they ran; a test that began and never ended has failed
  std::vector<RunError> errors;
  Strings left_out;          // the ids of failed tests, and the files with errors, that the user has asked to leave out
  bool ran_no_test = false;  // no test ran, and there was no other error
  bool filtered = false;     // a runner was told to leave out some tests of the files that it loaded
  std::string cannot_run;    // the cause and remedy, where the runner is missing or refuses its command line
  Seconds test_timeout{};    // the longest that a runner's settings allow a test; zero if none is reported
  Exit exit;                 // its output reads as it would in a terminal
  std::optional<Coverage> coverage;  // where it was asked for, and the runner measures it

  Tally tally() const;

  // Exited with 0 and reported no failure; and a known runner has passed at least one test.
  bool green() const;
};

// Tests of one report.
using TestGroup = std::vector<const TestResult*>;

// Tests that share an id have failed if any of them has.
std::map<std::string, Outcome> outcomes_by_id(const TestReport& report);

}  // namespace regreen
