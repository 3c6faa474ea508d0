#include "base/regex.h"

#include <re2/re2.h>

#include <charconv>
#include <cmath>
#include <vector>

namespace regreen {
namespace {

re2::StringPiece piece_of(std::string_view text) { return {text.data(), text.size()}; }

bool store(std::string_view group, std::string* text) {
  *text = group;
  return true;
}

bool store(std::string_view group, std::string_view* text) {
  *text = group;
  return true;
}

bool store(std::string_view group, double* number) {
  const std::string text(group);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !std::isfinite(value)) return false;
  *number = value;
  return true;
}

template <class Integer>
bool store(std::string_view group, Integer* number) {
  const auto [end, error] = std::from_chars(group.data(), group.data() + group.size(), *number);
  return error == std::errc() && end == group.data() + group.size();
}

}  // namespace

Regex::Regex(std::string_view pattern, Encoding encoding) : Regex(pattern, encoding, true) {}

Regex::Regex(std::string_view pattern, Encoding encoding, bool logs_errors) {
  RE2::Options options(encoding == bytes ? RE2::Latin1 : RE2::DefaultOptions);
  options.set_log_errors(logs_errors);
  compiled_ = std::make_shared<const RE2>(piece_of(pattern), options);
}

Result<Regex> Regex::parse(std::string_view pattern, Encoding encoding) {
  Regex regex(pattern, encoding, false);
  if (!regex.compiled_->ok()) return fail(ErrorKind::usage, "{}", regex.compiled_->error());
  return regex;
}

std::string Regex::escape(std::string_view text) { return RE2::QuoteMeta(piece_of(text)); }

const std::string& Regex::pattern() const { return compiled_->pattern(); }

bool Regex::match(Anchor anchor, std::string_view& text, std::initializer_list<Capture> captures) const {
  const RE2::Anchor where = anchor == Anchor::none    ? RE2::UNANCHORED
                            : anchor == Anchor::start ? RE2::ANCHOR_START
                                                      : RE2::ANCHOR_BOTH;
  if (std::ssize(captures) > compiled_->NumberOfCapturingGroups()) return false;
  std::vector<re2::StringPiece> groups(captures.size() + 1);
  if (!compiled_->Match(piece_of(text), 0, text.size(), where, groups.data(), static_cast<int>(groups.size())))
    return false;
  for (auto group = groups.begin() + 1; const Capture& capture : captures) {
    if (!std::visit([&](auto* place) { return store({group->data(), group->size()}, place); }, capture)) return false;
    ++group;
  }
  text.remove_prefix(groups[0].data() + groups[0].size() - text.data());
  return true;
}

bool Regex::has_match(Anchor anchor, std::string_view text) const {
  return compiled_->Match(piece_of(text), 0, text.size(), anchor == Anchor::both ? RE2::ANCHOR_BOTH : RE2::UNANCHORED,
                          nullptr, 0);
}

bool Regex::search_from(std::string_view text, std::size_t from, std::string_view& found) const {
  re2::StringPiece whole;
  if (!compiled_->Match(piece_of(text), from, text.size(), RE2::UNANCHORED, &whole, 1)) return false;
  found = {whole.data(), whole.size()};
  return true;
}

bool Regex::replace_first(std::string& text, std::string_view replacement) const {
  return RE2::Replace(&text, *compiled_, piece_of(replacement));
}

int Regex::replace_all(std::string& text, std::string_view replacement) const {
  return RE2::GlobalReplace(&text, *compiled_, piece_of(replacement));
}

}  // namespace regreen
