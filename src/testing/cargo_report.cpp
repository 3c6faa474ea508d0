#include <map>
#include <utility>

#include "base/regex.h"
#include "testing/cargo_build.h"
#include "testing/nextest_report.h"
#include "testing/reading.h"
#include "testing/reports.h"

namespace regreen {
namespace {

// Cargo builds, then starts one test program after another. Each lists its tests, then the failures, then a summary.
class CargoReport {
 public:
  explicit CargoReport(Recorder& recorder) : recorder_(recorder), build_(recorder) {}

  void take(const std::string& line) {
    static const Regex program(R"(^\s+Running (?:unittests )?(.+) \(.*/(\w+)-[0-9a-f]+\)$|^\s+Doc-tests \S+$)");
    static const Regex count(R"(^running (\d+) tests?$)");
    if (std::string source, name; !running_ && program.search(line, &source, &name)) {
      finish();
      crate_root_ = source.empty() ? fs::path() : build_.layout().crate_root(source, name);
      source_ = source;
      stage_ = Stage::between;
    } else if (stage_ == Stage::building) {
      build_.take(line);
    } else if (stage_ == Stage::between) {
      if (count.search(line, &test_count_)) stage_ = Stage::tests;
    } else if (running_) {
      take_from_running_test(line);
    } else if (!take_summary(line)) {
      stage_ == Stage::tests ? take_from_tests(line) : take_from_failures(line);
    }
  }

  // Ends the build or the program whose output was being read.
  void finish() {
    const std::string text = take_text();
    if (stage_ == Stage::building) build_.finish();
    if (running_) {
      tests_[*running_].message = text;
      recorder_.begin(key_of(*running_), tests_[*running_]);
    }
    if (stage_ == Stage::tests || stage_ == Stage::failures) recorder_.cut_short();
    running_.reset();
    tests_.clear();
    ++programs_;
  }

 private:
  enum class Stage { building, between, tests, failures };

  void take_from_tests(const std::string& line) {
    static const Regex test(R"((?s)^test (.+?) \.\.\. (.*)$)");
    if (line == "failures:") stage_ = Stage::failures;
    std::string title, rest;
    if (!test.search(line, &title, &rest)) return;
    running_ = without_mode(title);
    tests_[*running_] = observation_of(*running_);
    take_from_running_test(rest);
  }

  // Output that is not captured comes between a test's name and its outcome.
  void take_from_running_test(const std::string& line) {
    static const Regex program_died(R"(error: (test|doctest) failed, to rerun pass|^\s+Running .*-[0-9a-f]{16}\)$)");
    Observation& test = tests_[*running_];
    if (program_died.search(line)) {
      finish();
      stage_ = Stage::between;
      return take(line);
    }
    const bool ends = !line.starts_with("test ") && (line.ends_with("ok") || line.ends_with("FAILED"));
    if (!ends && !line.starts_with("ignored")) return text_.append(line + "\n");
    test.outcome = !ends ? Outcome::skipped : line.ends_with("ok") ? Outcome::passed : Outcome::failed;
    record(*std::exchange(running_, std::nullopt), ends ? take_text() : line);
  }

  void take_from_failures(const std::string& line) {
    static const Regex heading(R"(^---- (.+) stdout ----$)");
    std::string title;
    if (heading.search(line, &title) || line == "failures:") {
      if (tests_.contains(failure_title_)) {
        tests_[failure_title_].outcome = Outcome::failed;
        record(failure_title_, take_text());
      }
      failure_title_ = title;
    } else if (!failure_title_.empty() && !line.starts_with("note: run with `RUST_BACKTRACE")) {
      text_.append(line + "\n");
    }
  }

  bool take_summary(const std::string& line) {
    static const Regex summary(
        R"(^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; \d+ measured; (\d+) f)");
    std::size_t passed = 0, failed = 0, ignored = 0, filtered = 0;
    if (!summary.search(line, &passed, &failed, &ignored, &filtered)) return false;
    if (passed + failed + ignored != test_count_) return false;  // the summary of a nested test run
    if (filtered > 0) recorder_.filtered();
    if (tests_.size() != test_count_) {
      recorder_.error("", fmt::format("cargo ran {} but named {}; leave out --format", test_count_, tests_.size()));
    }
    // Rustdoc may go on to a second batch.
    stage_ = Stage::between;
    finish();
    return true;
  }

  static std::string without_mode(std::string title) {
    static const Regex mode(" - (should panic|compile fail|compile)$");
    mode.replace_first(title, "");
    return title;
  }

  Observation observation_of(const std::string& title) const {
    static const Regex doctest(R"(^(.+?) - (.*?) ?\(line \d+\)$)");
    if (std::string file, item; doctest.search(title, &file, &item)) {
      return {.file = build_.layout().root() / file, .title = std::string(trim(item + " (doctest)")), .name = item};
    }
    return build_.test_in(crate_root_, source_, title);
  }

  void record(const std::string& title, std::string message) {
    Observation test = tests_[title];
    test.message = std::move(message);
    recorder_.end(key_of(title), test);
  }

  std::string key_of(const std::string& title) const { return fmt::format("{} {}", programs_, title); }
  std::string take_text() { return std::exchange(text_, BoundedText(kMaxCargoTextBytes)).text(); }

  Recorder& recorder_;
  CargoBuild build_;
  Stage stage_ = Stage::building;
  BoundedText text_{kMaxCargoTextBytes};
  int programs_ = 0;

  // The state of the test program whose output is being read.
  fs::path crate_root_;
  std::string source_;          // as Cargo prints it
  std::size_t test_count_ = 0;  // from the line "running N tests"
  std::map<std::string, Observation> tests_;
  std::optional<std::string> running_;
  std::string failure_title_;  // the test whose failure text is being read
};

}  // namespace

void read_cargo(const fs::path& report, Recorder& recorder) {
  if (is_nextest_report(report)) return read_nextest(report, recorder);
  recorder.start("cargo");
  CargoReport reader(recorder);
  for_each_line(report, [&](std::string_view line) { reader.take(printable(line)); });
  reader.finish();
}

}  // namespace regreen
