#pragma once

#include "syntax/source.h"

namespace regreen {

// The name of a JavaScript module's default export, or of a value assigned to module.exports.
constexpr std::string_view kDefaultExport = "default";

// What other files can import from a Python, JavaScript or TypeScript file.
struct Exports {
  Strings names;
  bool has_unlisted_names = false;  // some exports are not listed, as with `export *`
};

Exports exports_of(const Source& source);

}  // namespace regreen
