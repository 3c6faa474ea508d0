#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace regreen {

// For each line of `after`, the index of the line in `before` that it equals or replaces. An inserted line gets the
// index of its neighbour. An index is missing only if `before` is empty.
std::vector<std::optional<std::size_t>> pair_lines(std::span<const std::string_view> before,
                                                   std::span<const std::string_view> after);

}  // namespace regreen
