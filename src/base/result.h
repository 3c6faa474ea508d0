#pragma once

#include <fmt/core.h>

#include <string>
#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

namespace regreen {

enum class ErrorKind {
  usage,        // the user's input is wrong
  environment,  // the machine, a program or a service failed
  capped,       // a limit that the user set was reached
  interrupted,
};

struct Error {
  ErrorKind kind;
  std::string message;  // the cause, and how to fix it if that is known
};

template <class T = void>
using Result = tl::expected<T, Error>;

template <class... Args>
[[nodiscard]] tl::unexpected<Error> fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{kind, fmt::format(format, std::forward<Args>(args)...)});
}

template <class T, class E>
T take_value(tl::expected<T, E>& result) {
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace regreen

// Evaluates to the value of a Result, or returns the Result's error from the calling function.
#define TRY(...) REGREEN_TRY(REGREEN_JOIN(tried_, __COUNTER__), __VA_ARGS__)
#define REGREEN_TRY(name, ...)                                     \
  ({                                                               \
    auto name = (__VA_ARGS__);                                     \
    if (!(name)) return tl::unexpected(std::move((name).error())); \
    ::regreen::take_value(name);                                   \
  })
#define REGREEN_JOIN(a, b) REGREEN_PASTE(a, b)
#define REGREEN_PASTE(a, b) a##b
