#include "testing/frames.h"

#include "base/regex.h"
#include "base/text.h"

namespace regreen {
namespace {

bool is_foreign_frame(std::string_view line) {
  static const Regex frame(R"(^\s*(at |File "|# \S|(from )?\S+:\d+:in [`'][^']*'\s*$|\S+:\d+: in \S|/\S+\.go:\d+))");
  static const Regex foreign(
      R"(node_modules/|\bnode:|\(<anonymous>\)|\(index \d+\)|)"
      R"(-packages/|/lib/python[\d.]+/|<frozen |/gems/|/lib/ruby/|<internal:|/bin/(rspec|bundle|rake)|)"
      R"(/src/(runtime|testing)/|/rustc/|at (java|jdk|sun|junit|org\.junit|org\.apache\.maven)\.|/regreen-probes/)");
  // Go and Rust name the function on a line of its own.
  static const Regex foreign_function(R"(^(created by )?testing\.|^panic\(|^\s+\d+: <?(core::|std::|__rustc::|fn\())");
  return (frame.search(line) && foreign.search(line)) || foreign_function.search(line);
}

// Python prints the source line, indented, below each frame.
bool quotes_source(std::string_view frame) {
  static const Regex python(R"(^\s*File "|^\S+:\d+: in \S)");
  return python.search(frame);
}

}  // namespace

std::string without_foreign_frames(std::string_view text) {
  std::string kept;
  bool in_quoted_source = false;
  for (const auto line : lines_of(text)) {
    if (in_quoted_source && line.starts_with("    ")) continue;
    const bool foreign = is_foreign_frame(line);
    in_quoted_source = foreign && quotes_source(line);
    if (!foreign) {
      kept += line;
    } else if (trim(line).ends_with(" {")) {
      kept += "{\n";  // Node opens an error's properties on its last frame
    }
  }
  return kept;
}

}  // namespace regreen
