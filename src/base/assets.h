#pragma once

#include <map>
#include <string_view>

namespace regreen {

using Assets = std::map<std::string_view, std::string_view>;

// The files under assets/, embedded at build time, by their paths in that folder.
const Assets& assets();

inline std::string_view asset(std::string_view path) { return assets().at(path); }

}  // namespace regreen
