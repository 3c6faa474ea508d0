#pragma once

#include <map>
#include <string>
#include <string_view>

#include "journal/records.h"
#include "workspace/project.h"

namespace regreen {

// Puts values in place of %{name}, and % in place of %%. Values are not looked into, and other text stays as it is.
std::string fill(std::string_view text, const std::map<std::string, std::string>& values);

// `text` in a fence that nothing in it can close.
std::string fenced(std::string_view text);

// A file under a heading. If it takes more than `room` bytes, it ends early and says so.
std::string file_section(std::string_view heading, std::string_view text, std::size_t room);

// A list of about `room` bytes at most, in which the first findings keep their details.
std::string findings_section(const Findings& findings, const Project& project, std::size_t room);

}  // namespace regreen
