#pragma once

// The rules read a file's own bytes, but for a byte order mark and CRLF. The text that a model is shown would not do,
// since it hides what looks like a password, and tests often hold such values.

#include "recipes/lazy_reader.h"
#include "recipes/pytest/rules/suite.h"

namespace regreen::pytest {

// Both arguments must outlive the result.
ReadModule module_reader(LazyReader& files, const FileOverlay& overlay);

// `text` with the byte order mark of `original`, and each line with the ending that it or its neighbour had there.
std::string saved_like(std::string_view text, std::string_view original);

}  // namespace regreen::pytest
