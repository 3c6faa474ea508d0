#include "report/style.h"

#include <unistd.h>

#include <array>

#include "base/process.h"

namespace regreen {

Style Style::of(int descriptor) {
  Style style;
  style.terminal_ = isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
  style.coloured_ = style.terminal_ && environment_variable("NO_COLOR").empty();
  return style;
}

std::string Style::operator()(std::string_view text, Ink ink) const {
  constexpr std::array kCodes = {0, 1, 2, 31, 32, 33, 36};
  if (!coloured_ || ink == Ink::plain) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(ink)), printable(text));
}

}  // namespace regreen
