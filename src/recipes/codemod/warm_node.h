#pragma once

#include "recipes/codemod/sample.h"
#include "testing/probe_server.h"

namespace regreen::codemod {

// The result of running a codemod on one sample.
struct Transformed {
  std::string error;
  std::string output;  // if the codemod printed the file, the input with only the edits that the print holds
  std::string again;   // from a second run on the output
  Outline outline;     // of the output, if it differs from the input
  Strings reports;     // what the codemod passed to `api.report` in its first run
  bool has_printer_damage = false;  // under plain jscodeshift the output has another meaning, or does not parse
};

// The result of running a codemod on a list of samples.
struct Application {
  std::string error;                 // set if the codemod does not load
  std::vector<Transformed> results;  // stops after a sample that hung or crashed
};

struct Problem {
  std::string tool;
  int line = 0;
  std::string message;
};

// The result of running ESLint, Prettier and the type checker on a codemod.
struct Checked {
  std::string codemod;  // with the tools' automatic fixes, if requested
  std::vector<Problem> problems;
  Strings skipped;  // why a tool does not apply
  Strings crashes;  // why a tool that applies did not finish
};

struct Formatted {
  std::string text;
  std::string failure;  // why Prettier left the text as it was
};

// One Node process with the project's jscodeshift, TypeScript, ESLint and Prettier loaded.
class WarmNode {
 public:
  // `codemod` is its path from the project's root. It need not exist: its text is sent each time.
  WarmNode(Workspace& workspace, std::string codemod, std::optional<Seconds> timeout);

  // Fills in the samples' outlines.
  Result<> outline(Samples& samples);
  Result<Outline> outline(const std::string& path, const std::string& text);

  // With `restores_comments`, a comment that the codemod drops along with a node stays, where it has a place.
  Result<Application> apply(const std::string& codemod, const Samples& samples, bool restores_comments = false);
  Result<Checked> check(const std::string& codemod, bool with_fixes);

  // `text` as the project's Prettier formats it. If `original` was not formatted, the lines that it shares stay.
  Result<Formatted> format(const std::string& path, const std::string& original, const std::string& text);

 private:
  Result<std::string> exchange(const std::string& request, Seconds limit);

  Workspace& workspace_;
  std::string codemod_;
  std::optional<Seconds> timeout_;
  ProbeServer server_;
};

}  // namespace regreen::codemod
