#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace regreen {

enum class Ink { plain, bold, dim, red, green, yellow, cyan };

// The one way by which text gets to a terminal, so that none brings its own control codes.
class Style {
 public:
  // Coloured on a terminal, unless NO_COLOR is set.
  static Style of(int descriptor);

  std::string operator()(std::string_view text, Ink ink = Ink::plain) const;

  bool is_terminal() const { return terminal_; }

 private:
  bool terminal_ = false;
  bool coloured_ = false;
};

// In a GitHub workflow, what the runner would obey as a command is broken up first.
void write_to(std::FILE* stream, std::string text);

}  // namespace regreen
