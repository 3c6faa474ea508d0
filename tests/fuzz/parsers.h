#pragma once

#include <map>
#include <string>
#include <string_view>

namespace regreen {

// By the name of its folder under corpus/. Each reads any bytes, and throws if what it promises does not hold.
const std::map<std::string, void (*)(std::string_view)>& fuzzed_parsers();

}  // namespace regreen
