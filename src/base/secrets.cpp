#include "base/secrets.h"

#include <re2/re2.h>

#include <set>

#include "base/text.h"

namespace regreen {
namespace {

// The longest first, since a secret may hold another.
constexpr auto kLongerFirst = [](const std::string& a, const std::string& b) {
  return a.size() != b.size() ? a.size() > b.size() : a < b;
};
std::set<std::string, decltype(kLongerFirst)> secrets;

std::string without_url_passwords(std::string_view text) {
  static const RE2 url(R"re(\w://[^\s/:@"'`]*:([^\s/"'`]+)@[\w\[])re", RE2::Latin1);
  // Templates and the examples in code and docs, such as "${password}" and "pass".
  static const RE2 placeholder(R"([$%{<*#\[].*|[A-Za-z]{1,8})", RE2::Latin1);
  std::string result;
  for (re2::StringPiece password; RE2::PartialMatch(text, url, &password);) {
    const auto start = static_cast<std::size_t>(password.data() - text.data());
    result += text.substr(0, start);
    result += RE2::FullMatch(password, placeholder) ? text.substr(start, password.size()) : kMask;
    text.remove_prefix(start + password.size());
  }
  return result.append(text);
}

}  // namespace

bool is_maskable(std::string_view value) {
  static const RE2 word_or_number(R"([A-Za-z_-]*|[\d.]*)");
  return value.size() >= (RE2::FullMatch(value, word_or_number) ? 8 : 6);
}

void register_secret(std::string_view value) {
  // Line by line, so that masking a key in PEM format keeps a file's line numbers.
  for (const auto line : lines_of(value)) {
    const std::string secret(trim(line));
    if (!is_maskable(secret)) continue;
    secrets.insert(secret);
    // As JSON and most languages print it.
    const std::string quoted = to_text(secret);
    secrets.insert(quoted.substr(1, quoted.size() - 2));
  }
}

std::string redact(std::string_view text) {
  std::string result(text);
  for (const auto& secret : secrets) {
    if (contains(result, secret)) result = replace_all(result, secret, kMask);
  }
  return contains(result, "://") ? without_url_passwords(result) : result;
}

Json redact_json(Json value) {
  static const Strings structural = {"branch", "change", "check",  "ending", "folder",
                                     "kind",   "recipe", "status", "target", "targets"};
  if (value.is_string()) return redact(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  for (const auto& [key, member] : value.items()) {
    if (!has(structural, key)) member = redact_json(std::move(member));
  }
  return value;
}

}  // namespace regreen
