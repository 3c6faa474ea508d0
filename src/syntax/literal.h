#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/edit.h"

namespace regreen {

// A value that is written out, in a form that is the same in every language.
struct Literal {
  enum class Kind { number, string, boolean };

  Kind kind;
  std::string value;  // without quotes, sign, separators or suffix
  Span span;

  static Literal read(Kind kind, std::string_view text, Span span);

  bool is_number() const { return kind == Kind::number; }
  bool is_string() const { return kind == Kind::string; }
  double number() const;

  // An edit to `text` that gives a clearly different value of the same type, where one can be made safely.
  std::optional<Edit> altered(std::string_view text) const;

  // Where they stand does not matter.
  bool operator==(const Literal& other) const { return kind == other.kind && value == other.value; }
};

using Literals = std::vector<Literal>;

// The values in JSON and other text that no grammar reads, without the names of members.
Literals scan_literals(std::string_view text);

}  // namespace regreen
