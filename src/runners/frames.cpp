#include "runners/frames.h"

#include <re2/re2.h>

#include "base/text.h"

namespace regreen {
namespace {

bool is_foreign_frame(std::string_view line) {
  static const RE2 frame(R"(^\s*(at |File "|# \S|(from )?\S+:\d+:in [`'][^']*'\s*$|\S+:\d+: in \S|/\S+\.go:\d+))");
  static const RE2 foreign(
      R"(node_modules/|\bnode:|\(<anonymous>\)|\(index \d+\)|)"
      R"(-packages/|/lib/python[\d.]+/|<frozen |/gems/|/lib/ruby/|<internal:|/bin/(rspec|bundle|rake)|)"
      R"(/src/(runtime|testing)/|/rustc/|at (java|jdk|sun|junit|org\.junit|org\.apache\.maven)\.|/regreen-probes/)");
  // Go and Rust name the function on a line of its own.
  static const RE2 foreign_function(R"(^(created by )?testing\.|^panic\(|^\s+\d+: <?(core::|std::|__rustc::|fn\())");
  return (RE2::PartialMatch(line, frame) && RE2::PartialMatch(line, foreign)) ||
         RE2::PartialMatch(line, foreign_function);
}

// Python quotes the source below each frame, further in.
bool quotes_source(std::string_view frame) {
  static const RE2 python(R"(^\s*File "|^\S+:\d+: in \S)");
  return RE2::PartialMatch(frame, python);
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
