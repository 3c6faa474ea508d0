#pragma once

// The files in which Jest and Vitest store snapshots.

#include <map>
#include <string>

namespace regreen {

std::string escaped_for_template(std::string text);

std::string snapshot_path_of(const std::string& test_path);

// Stored snapshots by their keys.
std::map<std::string, std::string> snapshots_in(const std::string& text);
std::string with_snapshots(const std::string& text, const std::map<std::string, std::string>& replacements);

}  // namespace regreen
