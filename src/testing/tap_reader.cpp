#include "testing/tap_reader.h"

#include <algorithm>
#include <utility>

#include "base/bounded_output.h"
#include "base/regex.h"

namespace regreen {
namespace {

constexpr std::size_t kSubtestIndent = 4;
constexpr std::size_t kMaxDepth = 32;
constexpr std::size_t kMaxErrors = 20;
constexpr std::size_t kMaxTapLine = 2000;
constexpr std::size_t kMaxTapTitle = 1000;
constexpr std::size_t kMaxTapMessage = 8000;
constexpr std::size_t kMaxTapOutput = 800;
constexpr std::size_t kWholeOutputBytes = 2400;

// A loop may print tests without end. Failures have room of their own, so that passes cannot crowd them out.
constexpr std::size_t kMaxTapBytes = 64 << 20;
constexpr std::size_t kMaxTapBytesWithFailures = 80 << 20;

// A test's number is no part of its id, since a change may add or remove tests before it.
constexpr const char* kUnnamed = "(unnamed)";

// `rest` is what follows a test's number.
Observation test_described_by(std::string rest, bool is_ok) {
  static const Regex timing(R"(\s*(# time=\S+( \{)?| in \d+ms| \{)$)", Regex::bytes);
  static const Regex directive(R"((?i)((?:[^\\]|\\.)*?)#\s*(?:skip\S*|todo\b:?)\s*(.*))", Regex::bytes);
  static const Regex dash(R"(^-(\s+|$))", Regex::bytes);
  static const Regex escape(R"(\\([\\#]))", Regex::bytes);
  timing.replace_first(rest, "");
  Observation test{.outcome = is_ok ? Outcome::passed : Outcome::failed};
  if (directive.matches(rest, &test.name, &test.message)) {
    test.outcome = Outcome::skipped;
  } else {
    test.name = rest;
  }
  dash.replace_first(test.name, "");
  escape.replace_all(test.name, "\\1");
  test.name = std::string(trim(test.name));
  test.title = test.name.empty() ? kUnnamed : test.name;
  return test;
}

}  // namespace

void TapReader::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    line_.append(bytes.substr(0, std::min(end, kMaxTapLine - line_.size())));
    if (end == std::string_view::npos) return;
    read_line(contains(line_, "\x1b") ? printable(line_) : line_);
    line_.clear();
    bytes.remove_prefix(end + 1);
  }
}

void TapReader::read_line(std::string_view line) {
  const std::size_t indent = line.find_first_not_of(' ');
  if (trim(line).empty()) return;
  if (read_yaml(line, indent)) return;
  const std::size_t depth = indent / kSubtestIndent;
  const bool may_be_tap = indent % kSubtestIndent == 0 && depth < kMaxDepth && line[indent] != '\t';
  if (!may_be_tap || !read_tap(trim(line), depth)) read_other(line);
}

// A YAML block may quote TAP, as in the text of a failed comparison.
bool TapReader::read_yaml(std::string_view line, std::size_t indent) {
  if (std::exchange(follows_test_, false) && indent > 0 && trim(line) == "---") {
    yaml_indent_ = indent;
    return true;
  }
  if (yaml_indent_ && indent < *yaml_indent_) yaml_indent_.reset();
  if (!yaml_indent_) return false;
  if (indent == *yaml_indent_ && trim(line) == "...") {
    yaml_indent_.reset();
    last_depth_.reset();
  } else {
    read_other(line.substr(*yaml_indent_));
  }
  return true;
}

bool TapReader::read_tap(std::string_view text, std::size_t depth) {
  static const Regex version(R"(TAP version 1[234])");
  static const Regex plan(R"(1\.\.(\d{1,9})\s*(?:#.*)?)", Regex::bytes);
  static const Regex prove_header(R"((?:\[[\d:]+\] )?(\S+\.\w+) \.{2,})");
  if (text.starts_with("ok") || text.starts_with("not ok")) return read_test(text, depth);
  std::size_t count = 0;
  if (text.starts_with("1..") && plan.matches(text, &count)) {
    read_plan(count, depth);
  } else if (text.starts_with("TAP") && version.matches(text)) {
    if (depth > 0) return true;
    if (has_version_ || levels_[0].count > 0 || levels_[0].plan) end_stream();
    has_version_ = true;
  } else if (text.starts_with("# Subtest")) {
    // The comment is indented as the parent is, or in older producers as the subtest is.
    const std::size_t own = depth < levels_.size() ? depth + 1 : depth;
    if (levels_[0].plan_is_last) end_stream();
    end_subtests(own - 1, nullptr);
    level_at(own).name = trim(text.substr(std::min(text.size(), sizeof "# Subtest")));
    last_depth_.reset();
  } else if (text == "}" && depth + 1 < levels_.size() && !levels_[depth].tests.empty()) {
    // node-tap may print a test first, and then its subtests between braces.
    const Observation parent = levels_[depth].tests.back();
    end_subtests(depth, &parent);
  } else if (text.starts_with("Bail out!")) {
    if (!std::exchange(bailed_out_, true)) stream_errors_.emplace_back(text);
  } else if (std::string file; depth == 0 && text.ends_with("..") && prove_header.matches(text, &file)) {
    // Progress messages look the same, but come in the middle of a stream.
    const Level& stream = levels_[0];
    const bool is_open = (has_version_ || stream.has_first || stream.plan) && stream.plan != stream.count;
    if (is_open && file_.empty()) return false;
    end_stream();
    file_ = file;
  } else {
    return false;
  }
  return true;
}

bool TapReader::read_test(std::string_view text, std::size_t depth) {
  static const Regex test_line(R"((not )?ok(?:\s+(\d+))?(?:\s+(.*))?)", Regex::bytes);
  static const Regex prove_verdict(R"(ok(\s+\d+ m?s\b.*)?)");
  std::string negation, number, rest;
  if (!test_line.matches(text, &negation, &number, &rest)) return false;
  const bool is_first = number == "1";
  if (depth >= levels_.size() && !is_first) return false;  // indented prose
  if (depth == 0) {
    const Level& stream = levels_[0];
    if (!file_.empty() && stream.plan && stream.count >= stream.plan && prove_verdict.matches(text)) return true;
    if (stream.plan_is_last || (is_first && stream.has_first)) end_stream();
  }

  Observation test = test_described_by(std::move(rest), negation.empty());
  if (test.outcome == Outcome::failed) {
    test.message = fmt::format("not ok - {}\n", test.title);
    test.output = output_.substr(output_.size() - std::min(output_.size(), kMaxTapOutput));
  }
  output_.clear();
  end_subtests(depth, &test);
  Level& level = level_at(depth);
  ++level.count;
  level.has_first |= is_first;
  follows_test_ = true;
  last_depth_.reset();
  const std::size_t title_bytes = depth > 0 ? kMaxTapTitle : test.title.size();  // its parents' names come later
  const std::size_t bytes =
      sizeof test + file_.size() + title_bytes + test.name.size() + test.message.size() + test.output.size();
  if (!has_room_for(bytes, test.outcome)) return true;
  if (test.outcome == Outcome::failed) last_depth_ = depth;
  level.tests.push_back(std::move(test));
  return true;
}

void TapReader::read_plan(std::size_t count, std::size_t depth) {
  if (depth == 0 && levels_[0].plan) end_stream();
  if (depth > 0 && depth < levels_.size() && levels_[depth].plan) end_subtests(depth - 1, nullptr);
  Level& level = level_at(depth);
  level.plan = count;
  level.plan_is_last = level.count > 0;
  last_depth_.reset();
}

// Most producers explain a failure after its line, and some before.
void TapReader::read_other(std::string_view line) {
  if (last_depth_) {
    std::string& message = levels_[*last_depth_].tests.back().message;
    if (message.size() < kMaxTapMessage && has_room_for(line.size(), Outcome::failed)) message.append(line) += '\n';
  } else if (!yaml_indent_) {
    output_.append(line) += '\n';
    if (output_.size() > 2 * kMaxTapOutput) output_.erase(0, output_.size() - kMaxTapOutput);
  }
}

TapReader::Level& TapReader::level_at(std::size_t depth) {
  if (depth >= levels_.size()) levels_.resize(depth + 1);
  return levels_[depth];
}

// Ends the levels below `depth`. `parent` is the test at `depth` that sums them up, if it was printed.
void TapReader::end_subtests(std::size_t depth, const Observation* parent) {
  while (levels_.size() > depth + 1) {
    last_depth_.reset();
    Level level = std::move(levels_.back());
    levels_.pop_back();
    const bool is_named_by_parent = parent != nullptr && levels_.size() == depth + 1 && !parent->name.empty();
    const std::string name = is_named_by_parent ? parent->name : level.name.empty() ? kUnnamed : level.name;
    const bool is_excused = parent != nullptr && parent->outcome == Outcome::skipped;
    // node:test announces every test as a subtest. A parent that fails says enough.
    const bool is_failed = parent != nullptr && parent->outcome == Outcome::failed;
    if (!is_excused && !is_failed && (level.plan || level.count > 0)) check_plan(level, name);
    for (Observation& test : level.tests) {
      if (is_excused && test.outcome == Outcome::failed) test.outcome = Outcome::skipped;
      if (test.title.size() + name.size() < kMaxTapTitle) test.title.insert(0, name + " > ");
      levels_.back().tests.push_back(std::move(test));
    }
  }
}

void TapReader::end_stream() {
  end_subtests(0, nullptr);
  Level stream = std::exchange(levels_[0], {});
  // Many programs print a line that starts with "ok".
  const bool is_tap = has_version_ || (stream.plan && (stream.count > 0 || found_ || bailed_out_));
  if (is_tap) {
    found_ = true;
    check_plan(stream, "");
    for (Observation& test : stream.tests) {
      test.file = file_;
      tests_.push_back(std::move(test));
    }
    for (std::string& message : stream_errors_) {
      if (errors_.size() < kMaxErrors) errors_.push_back({file_, std::move(message)});
    }
  }
  stream_errors_.clear();
  file_.clear();
  has_version_ = bailed_out_ = false;
  last_depth_.reset();
}

void TapReader::check_plan(const Level& level, const std::string& subtest) {
  if (level.plan == level.count || bailed_out_ || stream_errors_.size() >= kMaxErrors) return;
  const std::string what = subtest.empty() ? "the TAP output" : "the TAP subtest " + subtest;
  const std::string ran = count_of(level.count, "test");
  stream_errors_.push_back(
      level.plan ? fmt::format("{} has {}, but its plan is 1..{}\n{}", what, ran, *level.plan, output_)
                 : fmt::format("{} ends after {} with no plan, such as 1..{}\n{}", what, ran, level.count, output_));
}

bool TapReader::has_room_for(std::size_t bytes, Outcome outcome) {
  if (bytes_kept_ + bytes > (outcome == Outcome::failed ? kMaxTapBytesWithFailures : kMaxTapBytes)) return false;
  bytes_kept_ += bytes;
  return true;
}

void TapReader::report_to(Recorder& recorder) {
  append("\n");
  // A plan alone is TAP if the program failed before its first test.
  has_version_ |= levels_[0].plan && !recorder.exit().ok();
  end_stream();
  if (!found_) return;
  recorder.start("tap");
  // Explanations on stderr may arrive far from their tests, as they do under `prove`.
  const auto unexplained = std::ranges::find_if(tests_, [](const Observation& test) {
    return test.outcome == Outcome::failed && std::ranges::count(test.message, '\n') == 1;
  });
  if (unexplained != tests_.end()) {
    unexplained->message += "The command printed:\n" + excerpt_of_output(recorder.exit().output, kWholeOutputBytes);
    unexplained->output.clear();
  }
  const auto known = [&](const std::string& file) {
    return recorder.has_file(recorder.project_path(file)) ? file : "";
  };
  std::string named, file;
  for (Observation& test : tests_) {
    if (test.file != named) file = known(named = test.file);
    test.file = file;
    recorder.add(test);
  }
  for (const auto& error : errors_) recorder.error(known(error.file), error.message);
}

}  // namespace regreen
