#pragma once

#include <memory>
#include <string>

#include "base/files.h"
#include "model/model.h"

namespace regreen {

// A model that gives the replies of a file in order, one JSON object a line. The whole file is checked first.
Result<std::unique_ptr<Model>> open_replay(const fs::path& file);

// `reply` as a line of such a file, with its line feed.
std::string replay_line(const Reply& reply);

}  // namespace regreen
