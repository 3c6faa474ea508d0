#pragma once

// A model reads and writes UTF-8 with LF. These functions convert to and from a file's own line endings, byte order
// mark and encoding.

#include <string>
#include <string_view>

#include "base/result.h"

namespace regreen {

// Fails, naming the cause, for bytes that cannot be edited line by line.
Result<> check_editable(std::string_view name, std::string_view bytes);

std::string decoded(std::string_view bytes);

// Encodes `text` as the file `original` is encoded. An unchanged line keeps its exact bytes, and an edited line keeps
// its ending.
Result<std::string> encoded_like(std::string_view text, std::string_view original);

}  // namespace regreen
