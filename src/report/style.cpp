#include "report/style.h"

#include <unistd.h>

#include <array>

#include "base/process.h"
#include "base/regex.h"

namespace regreen {

Style Style::of(int descriptor) {
  Style style;
  style.terminal_ = isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
  style.coloured_ = style.terminal_ && environment_variable("NO_COLOR").empty();
  return style;
}

std::string Style::operator()(std::string_view text, Color color) const {
  constexpr std::array kCodes = {0, 1, 2, 31, 32, 33, 36};
  if (!coloured_ || color == Color::plain) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(color)), printable(text));
}

void write_to(std::FILE* stream, std::string text) {
  static const bool is_in_workflow =
      !(environment_variable("GITHUB_ACTIONS") + environment_variable("GITHUB_EVENT_PATH")).empty();
  static const Regex command(R"((?m)(^[\s\pZ\x{85}]*:)(:)|(##)(\[))");
  if (is_in_workflow) command.replace_all(text, R"(\1\3 \2\4)");
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace regreen
