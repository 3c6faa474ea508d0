#pragma once

// Small rewrites that are easier to get right on the tree than in text. Each returns the file's new text, or an error.

#include <string>
#include <string_view>

#include "base/result.h"
#include "syntax/source.h"

namespace regreen {

Result<std::string> add_import(const Source& source, std::string_view statement);

// `name` is a module, whose whole import is removed, or a single imported name.
Result<std::string> remove_import(const Source& source, std::string_view name);

// If functions share a name, `function` may be Class.name.
Result<std::string> rename_local(const Source& source, std::string_view function, std::string_view name,
                                 std::string_view new_name);

// `name` is that of a function, or the title of a test.
Result<std::string> replace_function(const Source& source, std::string_view name, std::string_view code);

}  // namespace regreen
