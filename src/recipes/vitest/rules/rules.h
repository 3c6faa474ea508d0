#pragma once

// Rewriting one file from Jest to Vitest.

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/regex.h"
#include "base/text.h"

namespace regreen::vitest {

// Some of Vitest's matchers pass on values that Jest's reject, and its mocks are reset and restored differently. The
// rules leave most such code as it is, so the project must get this asset as an ES module, listed first in
// `setupFiles`.
inline constexpr std::string_view kStrictMatchersAsset = "vitest/templates/strict_matchers.mjs";

// Leads from a specifier that is not relative to a path of the same form as the rewritten file's.
struct ModuleAlias {
  Regex specifier;
  std::string path;  // \1 is the first group
};

struct JestSettings {
  bool has_globals = true;    // Vitest's `globals` must be the same
  Strings root_mocks;         // packages with a file in a root __mocks__
  bool resets_mocks = false;  // `resetMocks`, which is Vitest's `mockReset`
  int major_version = 29;
  bool imports_globals = false;  // such as `describe` and `expect`, for settings without `globals`
  std::vector<ModuleAlias> aliases;
  Strings copied_files;  // the set-up files that have a copy for Vitest

  // By a mock's specifier, the exports that the code reads and its factory lacks. Only a run shows them all.
  std::map<std::string, std::set<std::string>> missing_exports;

  // The text of a file, by a path of the same form as the rewritten file's. With it, the rules follow imports
  // to see which modules are CommonJS, and whether they load a mocked module with require().
  std::function<std::optional<std::string>(const std::string& path)> read;
};

struct Obstacle {
  int line = 0;
  std::string cause;  // a short stable phrase, by which totals are ranked
  std::string message;
};

struct Rewritten {
  std::string text;
  std::vector<Obstacle> obstacles;  // with lines of the original text
};

// For tests, set-up files, helpers and files in __mocks__.
Rewritten rewrite_file(const std::string& path, const std::string& text, const JestSettings& settings);

// Where the rewritten copy of one of Jest's set-up files goes.
std::string copy_for_vitest(const std::string& path);

// What still needs Jest, or is silently weaker under Vitest, in a version of a file that is meant for Vitest.
std::vector<Obstacle> jest_uses_in(const std::string& path, const std::string& text, const JestSettings& settings = {});

// Changes the header and the keys of a file of snapshots. The names are tests' full names, without a hint or a counter.
std::string rewrite_snapshots(const std::string& snap_text,
                              const std::map<std::string, std::string>& vitest_name_by_jest_name);

}  // namespace regreen::vitest
