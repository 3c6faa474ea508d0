#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "testing/recorder.h"

namespace regreen {

// Reads the Test Anything Protocol, versions 12 to 14, from a command's output as it arrives, in bounded memory. The
// output may hold several TAP streams, and any other text.
class TapReader {
 public:
  void append(std::string_view bytes);

  // Call once, when the output has ended. Records nothing if the output held no TAP.
  void report_to(Recorder& recorder);

 private:
  // The tests of a stream, or of a subtest.
  struct Level {
    std::string name;  // from a `# Subtest` comment
    std::optional<std::size_t> plan;
    bool plan_is_last = false;
    bool has_first = false;  // a test has the number 1
    std::size_t count = 0;
    std::vector<Observation> tests;  // with those of the subtests that have ended
  };

  void read_line(std::string_view line);
  bool read_yaml(std::string_view line, std::size_t indent);
  bool read_tap(std::string_view text, std::size_t depth);
  bool read_test(std::string_view text, std::size_t depth);
  void read_plan(std::size_t count, std::size_t depth);
  void read_other(std::string_view line);

  Level& level_at(std::size_t depth);
  void end_subtests(std::size_t depth, const Observation* parent);
  void end_stream();
  void check_plan(const Level& level, const std::string& subtest);
  bool has_room_for(std::size_t bytes, Outcome outcome);

  std::string line_;    // so far
  std::string output_;  // the end of what was printed since the last test

  // The current stream.
  std::vector<Level> levels_{1};
  std::string file_;  // as `prove` names it
  bool has_version_ = false;
  bool bailed_out_ = false;
  std::optional<std::size_t> yaml_indent_;
  bool follows_test_ = false;
  std::optional<std::size_t> last_depth_;  // of the last test, while the lines after it may describe it
  Strings stream_errors_;

  // The streams that have ended.
  bool found_ = false;
  std::vector<Observation> tests_;
  std::vector<RunError> errors_;
  std::size_t bytes_kept_ = 0;
};

}  // namespace regreen
