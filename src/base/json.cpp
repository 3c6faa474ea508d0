#include "base/json.h"

#include "base/regex.h"

namespace regreen {
namespace {

// JavaScript and Python write a string's unpaired surrogate as an escape, which the parser refuses.
std::string without_lone_surrogates(std::string_view text) {
  static const Regex escape(R"((?i)(\\ud[89ab]..\\ud[c-f]..|\\ud[89a-f]..|\\.))", Regex::bytes);
  constexpr std::size_t kEscapeSize = 6;
  std::string mended(text);
  for (std::string_view rest = text, found; escape.find_next(rest, &found);) {
    if (found.size() == kEscapeSize) mended.replace(found.data() - text.data(), kEscapeSize, "\\ufffd");
  }
  return mended;
}

}  // namespace

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text) {
  Json value = Json::parse(nests_too_deeply(text) ? "" : text, nullptr, false);
  if (!value.is_discarded() || nests_too_deeply(text)) return value;
  return Json::parse(without_lone_surrogates(text), nullptr, false);
}

bool nests_too_deeply(std::string_view text) {
  constexpr int kMaxDepth = 256;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= kMaxDepth; ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == '[' || c == '{')) ++depth;
    if (!in_string && (c == ']' || c == '}')) --depth;
  }
  return depth > kMaxDepth;
}

}  // namespace regreen
