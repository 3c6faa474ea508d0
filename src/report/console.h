#pragma once

// What front ends write to stdout, to stderr and to the files that the user names.

#include "base/json.h"
#include "base/result.h"
#include "report/summary.h"

namespace regreen {

void print(const std::string& text);

// On stderr, as a line from regreen.
void complain(std::string_view message);

// To a file that the user has named, or to stdout for "-".
Result<> write_output(const std::string& file, const std::string& text);

enum class OutputFormat { text, json };

// Prints a run's results on stdout, and its errors on stderr. `more_fields` are added to the JSON document.
void print_results(const Summary& summary, OutputFormat format, Json more_fields = Json::object());

}  // namespace regreen
