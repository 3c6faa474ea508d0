#pragma once

#include "syntax/source.h"

namespace regreen::enzyme {

// Whether a condition or a value in `source` chooses that the element whose opening tag is at `element` has the CSS
// class `name`. Otherwise the element always has that class.
bool is_class_chosen(const Source& source, Span element, std::string_view name);

}  // namespace regreen::enzyme
