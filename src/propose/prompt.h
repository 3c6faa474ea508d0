#pragma once

#include <set>
#include <string>
#include <string_view>

#include "journal/records.h"
#include "workspace/project.h"

namespace regreen {

// A file under a heading. A file over `byte_budget` bytes is truncated, with a note.
std::string file_section(std::string_view heading, std::string_view text, std::size_t byte_budget);

// The given lines of a file under a heading. Each run of lines starts with its number.
std::string parts_section(std::string_view heading, std::string_view text, const std::set<int>& lines);

// Replaces %{protocol} in `instructions`, or appends `protocol` if there is no such placeholder.
std::string with_protocol(std::string_view instructions, std::string_view protocol);

// A verdict's measurements, if it has any.
std::string report_section(const std::string& report);

// A list of about `byte_budget` bytes at most, in which the first findings keep their details.
std::string findings_section(const Findings& findings, const Project& project, std::size_t byte_budget);

}  // namespace regreen
