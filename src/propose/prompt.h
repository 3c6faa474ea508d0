#pragma once

#include <string>
#include <string_view>

#include "journal/records.h"
#include "workspace/project.h"

namespace regreen {

// A file under a heading. If it takes more than `byte_budget` bytes, it ends early and says so.
std::string file_section(std::string_view heading, std::string_view text, std::size_t byte_budget);

// `instructions` with `protocol` where %{protocol} stands, or else at the end.
std::string with_protocol(std::string_view instructions, std::string_view protocol);

// A verdict's measurements, if it has any.
std::string report_section(const std::string& report);

// A list of about `byte_budget` bytes at most, in which the first findings keep their details.
std::string findings_section(const Findings& findings, const Project& project, std::size_t byte_budget);

}  // namespace regreen
