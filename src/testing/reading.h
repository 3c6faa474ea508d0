#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace regreen {

// The files at any depth below `folder`, sorted. Empty if there is no such folder.
std::vector<fs::path> files_below(const fs::path& folder);

// Reads a file of any size in bounded memory. Lines have no line feed, and the middle of a very long line is cut out.
void for_each_line(const fs::path& path, const std::function<void(std::string_view)>& take);

// Reads a file of any size, a piece at a time.
void for_each_block(const fs::path& path, const std::function<void(std::string_view)>& take);

}  // namespace regreen
