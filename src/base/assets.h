#pragma once

#include <map>
#include <string_view>

#include "base/files.h"

namespace regreen {

using Assets = std::map<std::string_view, std::string_view>;

// The files under assets/, and the recipes' probes, prompts and templates, embedded at build time. The key is the path
// below assets/ or src/recipes/.
const Assets& assets();

inline std::string_view asset(std::string_view path) { return assets().at(path); }

// Writes the assets whose paths start with `prefix` into `folder`.
Result<> install_assets(std::string_view prefix, const fs::path& folder);

}  // namespace regreen
