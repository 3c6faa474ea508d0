#pragma once

#include "base/json.h"
#include "report/summary.h"

namespace regreen {

// One page that needs nothing else. Its script is assets/report/NAME.js, which builds it from `data` as text alone.
std::string html_page(std::string_view name, const Json& data);

std::string html_of(const Summary& summary);

}  // namespace regreen
