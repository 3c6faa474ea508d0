#pragma once

#include <optional>
#include <string>

#include "base/files.h"

namespace regreen {

// An XML file in which long texts and attribute values have lost their middle, since a report may hold all that its
// tests printed. Nothing if it is too large even so.
std::optional<std::string> read_bounded_xml(const fs::path& path);

}  // namespace regreen
