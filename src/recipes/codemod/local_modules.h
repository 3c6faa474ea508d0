#pragma once

#include "workspace/project.h"

namespace regreen::codemod {

// Whether `written`, in the file at `path`, names `module` of the example. One of the project's own modules, which is
// relative or starts with an alias such as `@/`, is known by the end of the path that it leads to.
bool is_same_module(const std::string& path, const std::string& written, const std::string& module);

// The files among `paths` that such a module may be.
Strings files_of_module(const Strings& paths, const std::string& module);

// The first relative module that `after` names and `before` did not, and that is no file or folder. Empty if none is.
std::string missing_module(const Project& project, const std::string& path, const std::string& before,
                           const std::string& after);

}  // namespace regreen::codemod
