#pragma once

#include "syntax/source.h"

namespace regreen {

// The name under which a JavaScript module offers one value as a whole.
constexpr std::string_view kDefaultExport = "default";

// What other files can import from a Python, JavaScript or TypeScript file.
struct Exports {
  Strings names;
  bool has_unspelled_names = false;  // as after `export *`
};

Exports exports_of(const Source& source);

}  // namespace regreen
