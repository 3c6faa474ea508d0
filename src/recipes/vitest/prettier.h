#pragma once

#include "workspace/workspace.h"

namespace regreen::vitest {

// `now` as the project's Prettier writes it, if that would leave `before` as it is. Otherwise `now` itself.
Result<std::string> formatted_like(Workspace& workspace, const std::string& path, const std::string& before,
                                   std::string now);

}  // namespace regreen::vitest
