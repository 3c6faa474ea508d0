#pragma once

// A model reads and writes clean text. Files come with CRLF, a byte order mark or another encoding, and keep them.

#include <string>
#include <string_view>

#include "base/result.h"

namespace regreen {

// Fails, naming the cause, for bytes that cannot be edited line by line.
Result<> check_editable(std::string_view name, std::string_view bytes);

std::string as_shown(std::string_view bytes);

// `text` in the manner of the file `original`. Each line that was there already gets its own bytes back, and an
// edited line keeps its ending.
Result<std::string> as_saved(std::string_view text, std::string_view original);

}  // namespace regreen
