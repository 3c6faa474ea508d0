#pragma once

// Rewriting one file from Jest to Vitest.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace regreen::vitest {

// Some of Vitest's matchers pass on values that Jest's reject, and its mocks are reset and restored differently. The
// rules leave most such code as it is, so the project must get this asset as an ES module, listed first in
// `setupFiles`.
inline constexpr std::string_view kStrictMatchersAsset = "vitest/templates/strict_matchers.mjs";

struct JestSettings {
  bool has_globals = true;    // Vitest's `globals` must be the same
  Strings root_mocks;         // packages with a file in a root __mocks__
  bool resets_mocks = false;  // `resetMocks`, which is Vitest's `mockReset`
  int major_version = 29;

  // The text of a file, by a path of the same form as the rewritten file's. With it, the rules follow relative imports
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

// What still needs Jest, or is silently weaker under Vitest, in a version of a file that is meant for Vitest.
std::vector<Obstacle> jest_uses_in(const std::string& path, const std::string& text, const JestSettings& settings = {});

// Changes the header and the keys of a file of snapshots. The names are tests' full names, without a hint or a counter.
std::string rewrite_snapshots(const std::string& snap_text,
                              const std::map<std::string, std::string>& vitest_name_by_jest_name);

}  // namespace regreen::vitest
