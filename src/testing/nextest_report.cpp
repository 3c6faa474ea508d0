#include "testing/nextest_report.h"

#include <fstream>
#include <map>
#include <utility>

#include "base/regex.h"
#include "testing/cargo_build.h"
#include "testing/reading.h"

namespace regreen {
namespace {

// nextest builds, then prints a status line for each attempt at a test, with the test's output indented below it, and
// then a summary. The notes of nextest_runner.sh come between any two lines.
class NextestReport {
 public:
  explicit NextestReport(Recorder& recorder) : recorder_(recorder), build_(recorder) {}

  void take(const std::string& line) {
    static const Regex start(R"(^    Starting \d+ tests? across )");
    if (take_note(line)) return;
    if (stage_ == Stage::building) {
      build_.take(line);
      if (start.search(line)) stage_ = Stage::tests;
    } else if (stage_ == Stage::tests && !take_status(line) && attempt_) {
      take_output(line);
    }
  }

  void finish() {
    end_attempt();
    if (stage_ == Stage::building) build_.finish();
    for (const auto& [test, count] : unfinished_) {
      if (count > 0) recorder_.begin(key_of(test), observation_of(test));
    }
    if (stage_ == Stage::tests) recorder_.cut_short();
  }

 private:
  enum class Stage { building, tests, summary };

  // A binary's id and a test's name.
  using Test = std::pair<std::string, std::string>;

  struct Attempt {
    Test test;
    std::string status;
    Seconds time{};
    BoundedText output{kMaxCargoTextBytes};
    bool is_inside_test = false;  // the test harness has announced the test, and has not summed up
  };

  bool take_note(const std::string& line) {
    static const Regex note(R"(^regreen: (began|ignored) (\S*) (\S+) (\S+) (.+)$)");
    if (line == "regreen: listed") return knows_ignored_ = true;
    std::string kind, package, program, binary, name;
    if (!note.search(line, &kind, &package, &program, &binary, &name)) return false;
    const Strings binaries = binary == "-" ? build_.layout().binary_ids(package, program) : Strings{binary};
    for (const auto& id : binaries) {
      if (kind == "ignored") ignored_.emplace(id, name);
    }
    if (kind == "began" && !binaries.empty()) {
      ++unfinished_[{binaries.front(), name}];
      for (const auto& id : binaries) noted_as_[{id, name}] = binaries.front();
    }
    return true;
  }

  // The status fills twelve columns, so an indented line of a nested run does not match.
  bool take_status(const std::string& line) {
    static const Regex status_line(R"(^([ A-Za-z0-9/+-]{12}|  TRY \d+ [A-Z+-]+) \[ *([\d.]*)s?\] (.*)$)");
    static const Regex test_name(R"(^(?:\[[^\]]*\] +)?(?:\([^)]*\) +)?(\S+) +(.+)$)");
    static const Regex result(R"(^ *(?:TRY \d+ )?([A-Z][A-Z0-9 +-]*)$)");
    static const Regex progress(R"(^(START|SLOW|RETRY|DELAY|SETUP|TERMINATING|TRMNTG)\b)");
    std::string label, seconds, rest, status;
    if (!status_line.search(line, &label, &seconds, &rest)) return false;
    end_attempt();
    if (trim(label) == "Summary") stage_ = Stage::summary;
    Test test;
    if (!result.search(label, &status) || progress.search(status) || !test_name.search(rest, &test.first, &test.second))
      return true;
    if (status == "SKIP") {
      skip(test);
    } else {
      attempt_ = {.test = test, .status = status, .time = Seconds(std::strtod(seconds.c_str(), nullptr))};
    }
    return true;
  }

  // nextest prints the same for a test that is marked #[ignore] and for one that a filter leaves out.
  void skip(const Test& test) {
    const bool is_ignored = ignored_.contains(test);
    if (!is_ignored) recorder_.filtered();
    if (!is_ignored && knows_ignored_) return;
    Observation skipped = observation_of(test);
    skipped.outcome = Outcome::skipped;
    skipped.message = "ignored";
    recorder_.end(key_of(test), skipped);
  }

  void take_output(std::string_view line) {
    static const Regex noise(R"(^(|\s*(stdout|stderr|output) ─+|─+|failures:|test .* \.\.\. FAILED|)"
                             R"(note: (run with `RUST_BACKTRACE|Some details are omitted).*)$)");
    if (line.starts_with("    ")) line.remove_prefix(4);
    if (line == "running 1 test") {
      attempt_->is_inside_test = true;
    } else if (line.starts_with("test result: ")) {
      attempt_->is_inside_test = false;
    } else if (!noise.search(line) && trim(line) != attempt_->test.second) {
      attempt_->output.append(std::string(line) + "\n");
    }
  }

  // A retry replaces the result of the attempt before it.
  void end_attempt() {
    static const Regex passing("PASS|LEAK|TIMEOUT-PASS|TMPASS|SLOW\\+TMPASS");
    if (!attempt_) return;
    const Attempt attempt = *std::exchange(attempt_, std::nullopt);
    const auto& [binary, name] = attempt.test;
    if (const auto noted = noted_as_.find(attempt.test); noted != noted_as_.end()) --unfinished_[{noted->second, name}];

    Observation test = observation_of(attempt.test);
    test.time = attempt.time;
    test.message = attempt.output.text();
    if (!passing.matches(attempt.status)) {
      test.outcome = Outcome::failed;
      if (attempt.status != "FAIL") test.message += "nextest reports " + attempt.status;
    } else if (attempt.is_inside_test && has({"PASS", "LEAK"}, attempt.status)) {
      // nextest goes by the exit status, so it passes a test that calls exit(0).
      return recorder_.begin(key_of(attempt.test), test);
    }
    recorder_.end(key_of(attempt.test), test);
  }

  Observation observation_of(const Test& test) const {
    return build_.test_in(build_.layout().crate_root(test.first), test.first, test.second);
  }

  static std::string key_of(const Test& test) { return test.first + " " + test.second; }

  Recorder& recorder_;
  CargoBuild build_;
  Stage stage_ = Stage::building;
  std::optional<Attempt> attempt_;  // whose output is being read
  bool knows_ignored_ = false;      // false if the project has a target runner of its own
  std::set<Test> ignored_;
  std::map<Test, int> unfinished_;        // attempts begun, less attempts ended
  std::map<Test, std::string> noted_as_;  // the binary under which `unfinished_` counts a test
};

}  // namespace

bool is_nextest_report(const fs::path& path) {
  constexpr std::string_view kFirstLine = "nextest\n";
  std::string start(kFirstLine.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kFirstLine;
}

void read_nextest(const fs::path& path, Recorder& recorder) {
  recorder.start("nextest");
  NextestReport reader(recorder);
  for_each_line(path, [&](std::string_view line) { reader.take(printable(line)); });
  reader.finish();
}

}  // namespace regreen
