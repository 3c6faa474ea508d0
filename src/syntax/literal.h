#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/edit.h"

namespace regreen {

// A literal, normalised so that values compare equal across languages.
struct Literal {
  enum class Kind { number, string, boolean };

  Kind kind;
  std::string value;  // without quotes, sign, separators or suffix
  Span span;

  static Literal read(Kind kind, std::string_view text, Span span);

  bool is_number() const { return kind == Kind::number; }
  bool is_string() const { return kind == Kind::string; }
  double number() const;

  // An edit to `text` that gives a clearly different value of the same type, if such an edit is safe.
  std::optional<Edit> altered(std::string_view text) const;

  // Ignores the span.
  bool operator==(const Literal& other) const { return kind == other.kind && value == other.value; }
};

using Literals = std::vector<Literal>;

// The values in JSON and other text that has no grammar, excluding object keys.
Literals scan_literals(std::string_view text);

}  // namespace regreen
