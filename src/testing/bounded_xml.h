#pragma once

#include <optional>
#include <string>

#include "base/files.h"

namespace regreen {

// Reads an XML file and cuts the middle out of long texts and attribute values, since a report may hold all that its
// tests printed. Returns nullopt if the result is still too large.
std::optional<std::string> read_bounded_xml(const fs::path& path);

}  // namespace regreen
