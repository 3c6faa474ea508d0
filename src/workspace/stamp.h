#pragma once

#include "base/files.h"

namespace regreen {

// Replaces the file at `path`, which stands for `predecessor`, and dates it in a later second than that file. Python
// and Ruby's bootsnap tell versions apart by size and whole seconds alone, and would run the old one. The file gets
// `mode`, or else its predecessor's.
Result<> supersede(const fs::path& path, const Content& content, const fs::path& predecessor, Durability durability,
                   Mode mode = {});

inline Result<> supersede(const fs::path& path, const Content& content, Mode mode = {}) {
  return supersede(path, content, path, Durability::lasting, mode);
}

// Fails where a link among the folders of `path` would take a write out of `root`.
Result<> check_stays_within(const fs::path& root, const std::string& path);

}  // namespace regreen
