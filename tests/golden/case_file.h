#pragma once

// A test case in a single text file. README.md describes the format.

#include "base/json.h"
#include "support/sandbox.h"

namespace regreen {

struct CaseFile {
  FileTexts committed;
  std::map<std::string, Content> uncommitted;  // nothing for a removed file
  std::vector<Json> replies;
  FileTexts written_by_replies;  // the last version of each file
  Strings commands;

  // Together, these are the file's text.
  std::string setup;
  std::string transcript;

  // Throws if the text is malformed.
  static CaseFile parse(std::string_view text);
};

// Commits the case's project, applies its uncommitted changes, and writes ../replies.jsonl.
void set_up(const Sandbox& sandbox, const CaseFile& test_case);

}  // namespace regreen
