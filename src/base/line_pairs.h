#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace regreen {

// For each line of `after`, the index of the line of `before` that it is or replaces. An inserted line gets its
// neighbour's. Nothing only where `before` is empty.
std::vector<std::optional<std::size_t>> pair_lines(std::span<const std::string_view> before,
                                                   std::span<const std::string_view> after);

}  // namespace regreen
