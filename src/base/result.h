#pragma once

#include <fmt/core.h>

#include <string>
#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

namespace regreen {

enum class ErrorKind {
  usage,        // the user can mend it by giving other input
  environment,  // the machine, a program or a service failed
  capped,       // a limit that the user set was reached
  interrupted,
};

struct Error {
  ErrorKind kind;
  std::string message;  // the cause and, where there is one, the remedy
};

template <class T = void>
using Result = tl::expected<T, Error>;

template <class... Args>
[[nodiscard]] tl::unexpected<Error> fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{kind, fmt::format(format, std::forward<Args>(args)...)});
}

template <class T>
T take_value(Result<T>& result) {
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace regreen

// The value of a Result, or else a return from the calling function with its error.
#define TRY(...) REGREEN_TRY(REGREEN_JOIN(tried_, __COUNTER__), __VA_ARGS__)
#define REGREEN_TRY(name, ...)                                     \
  ({                                                               \
    auto name = (__VA_ARGS__);                                     \
    if (!(name)) return tl::unexpected(std::move((name).error())); \
    ::regreen::take_value(name);                                   \
  })
#define REGREEN_JOIN(a, b) REGREEN_PASTE(a, b)
#define REGREEN_PASTE(a, b) a##b
