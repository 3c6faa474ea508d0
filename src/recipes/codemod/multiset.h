#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <vector>

namespace regreen::codemod {

// The multiset difference of `all` and `some`, whose items are compared by `key`.
template <class T, class Key = std::identity>
std::vector<T> without(std::vector<T> all, std::vector<T> some, Key key = {}) {
  std::ranges::stable_sort(all, {}, key);
  std::ranges::stable_sort(some, {}, key);
  std::vector<T> left;
  std::ranges::set_difference(all, some, std::back_inserter(left), {}, key, key);
  return left;
}

}  // namespace regreen::codemod
