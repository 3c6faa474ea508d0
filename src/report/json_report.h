#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "report/summary.h"

namespace regreen {

constexpr int kJsonFormat = 1;

// What --json prints: `fields` with the format's number, free of secrets.
std::string json_document(Json fields);

Json json_of(const Usage& usage);
Json json_of(const Summary& summary);
Json json_of(const std::vector<Entry>& entries);

}  // namespace regreen
