#pragma once

#include <functional>

#include "workspace/project.h"

namespace regreen {

// A file's text, to tell whether a recipe concerns it. None for a link or a binary. Of UTF-16 it gives the ASCII, so
// that such a file is refused by name and not passed over.
Content searchable_text(const Project& project, const std::string& path, const View& view);

// The files that the user's paths stand for, each once. In a folder, they are those that `is_wanted`. A file that is
// named is one whatever it holds, unless `check` fails on its name and text.
Result<Strings> targets_in(const Project& project, const Strings& given, const View& view,
                           const std::function<bool(const std::string& path)>& is_wanted,
                           const std::function<Result<>(const std::string& name, const std::string& text)>& check);

}  // namespace regreen
