#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace regreen {

enum class Color { plain, bold, dim, red, green, yellow, cyan };

// All text for a terminal passes through this, which removes control codes.
class Style {
 public:
  // Coloured on a terminal, unless NO_COLOR is set.
  static Style of(int descriptor);

  std::string operator()(std::string_view text, Color color = Color::plain) const;

  bool is_terminal() const { return terminal_; }

 private:
  bool terminal_ = false;
  bool coloured_ = false;
};

// Writes `text`. In a GitHub workflow, first breaks up "::" and "##[", which the runner would read as commands.
void write_to(std::FILE* stream, std::string text);

}  // namespace regreen
