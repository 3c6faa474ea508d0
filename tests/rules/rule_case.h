#pragma once

// The cases under tests/rules. Its README describes their files.

#include "base/json.h"
#include "support/sandbox.h"

namespace regreen {

class RuleCase {
 public:
  // `recipe` is "enzyme" or "speedup".
  RuleCase(const std::string& recipe, const std::string& name);

  static Strings names(const std::string& recipe);

  // The files under before/, keyed by `prefix` followed by their relative paths.
  FileTexts before(const std::string& prefix) const;

  // The same files, with those under after/ in their place.
  FileTexts after(const std::string& prefix) const;

  // The key of the file that the rules rewrite.
  std::string target(const std::string& prefix) const;

  Json recording() const;
  Json options() const;

  // Compares what the rules did with after/ and reasons.txt. With REGREEN_UPDATE=1, rewrites those instead.
  void expect_result(const std::string& prefix, const FileTexts& changed, const Strings& reasons) const;

  // Compares a new recording with recording.json. With REGREEN_UPDATE=recordings, rewrites that instead.
  void expect_recording(const Json& recording) const;

 private:
  fs::path folder_;
};

bool is_updating_recordings();

// Removes the fields that hold an empty value or `false`, which are the defaults when a recording is read.
void remove_empty_fields(Json& value);

}  // namespace regreen
