#pragma once

#include <string>
#include <vector>

#include "report/style.h"
#include "report/summary.h"

namespace regreen {

// Each task's diff, status and evidence, and then what the run cost. An error's cause is left to errors_in().
std::string results_text(const Summary& summary, const Style& style);
Strings errors_in(const Summary& summary);

// Every request, reply and verdict.
std::string transcript_text(const std::vector<Entry>& entries, const Style& style);

}  // namespace regreen
