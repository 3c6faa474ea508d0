#pragma once

#include "base/json.h"
#include "report/summary.h"

namespace regreen {

// A self-contained page. Its script, assets/report/NAME.js, inserts `data` only as text, never as HTML.
std::string html_page(std::string_view name, const Json& data);

std::string html_of(const Summary& summary);

}  // namespace regreen
