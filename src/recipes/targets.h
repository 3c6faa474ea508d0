#pragma once

#include <functional>

#include "workspace/project.h"

namespace regreen {

// The files that the user's paths stand for, each once. In a folder, they are those that `is_wanted`. A file that is
// named is one whatever it holds, unless `check` fails on its name and text.
Result<Strings> targets_in(const Project& project, const Strings& given, const View& view,
                           const std::function<bool(const std::string& path)>& is_wanted,
                           const std::function<Result<>(const std::string& name, const std::string& text)>& check);

}  // namespace regreen
