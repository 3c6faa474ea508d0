#include "app/options.h"

#include <cmath>
#include <cstdlib>
#include <limits>

namespace regreen::app {
namespace {

template <class Enum>
Result<> parse_choice(Enum& value, const std::string& text, std::initializer_list<Enum> choices) {
  Strings names;
  for (const Enum choice : choices) {
    value = choice;
    if (names.emplace_back(name_of(choice)) == text) return {};
  }
  return fail(ErrorKind::usage, "needs one of {}, not '{}'", join(names, ", "), text);
}

Result<double> parse_number(const std::string& text, const NumberRange& range, bool is_whole) {
  constexpr double kTooLarge = 1e9;
  if (range.allows_none && text == "none") return std::numeric_limits<double>::infinity();
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const bool is_number = !text.empty() && *end == '\0' && (!is_whole || text.find_first_of(".eE") == std::string::npos);
  if (is_number && number >= range.least && number < kTooLarge && number <= range.most.value_or(kTooLarge))
    return number;
  const std::string bounds =
      range.most ? fmt::format("from {} to {}", range.least, *range.most) : fmt::format("of {} or more", range.least);
  return fail(ErrorKind::usage, "needs a {}number {}, not '{}'", is_whole ? "whole " : "", bounds, text);
}

Result<> parse_value(std::string& value, const std::string& text, const NumberRange& /*range*/) {
  value = text;
  return {};
}

Result<> parse_value(bool& value, const std::string& text, const NumberRange& /*range*/) {
  value = has({"true", "yes", "on", "1"}, lowercase(text));
  if (value || has({"false", "no", "off", "0"}, lowercase(text))) return {};
  return fail(ErrorKind::usage, "needs true or false, not '{}'", text);
}

Result<> parse_value(int& value, const std::string& text, const NumberRange& range) {
  value = static_cast<int>(TRY(parse_number(text, range, true)));
  return {};
}

Result<> parse_value(double& value, const std::string& text, const NumberRange& range) {
  value = TRY(parse_number(text, range, false));
  return {};
}

Result<> parse_value(Isolation& value, const std::string& text, const NumberRange& /*range*/) {
  return parse_choice(value, text, {Isolation::automatic, Isolation::overlay, Isolation::copy, Isolation::in_place});
}

Result<> parse_value(Protocol& value, const std::string& text, const NumberRange& /*range*/) {
  return parse_choice(value, text, {Protocol::tools, Protocol::text});
}

std::string format_value(const std::string& value) { return value; }
std::string format_value(bool value) { return value ? "true" : "false"; }
std::string format_value(int value) { return std::to_string(value); }
std::string format_value(double value) { return std::isfinite(value) ? fmt::format("{}", value) : "none"; }
std::string format_value(Isolation value) { return std::string(regreen::name_of(value)); }
std::string format_value(Protocol value) { return std::string(app::name_of(value)); }

template <class T>
T& new_value_in(std::optional<T>& slot) {
  return slot.emplace();
}

template <class T>
T& new_value_in(std::vector<T>& slot) {
  return slot.emplace_back();
}

template <class T>
Strings format_slot(const std::optional<T>& slot) {
  return slot ? Strings{format_value(*slot)} : Strings();
}

template <class T>
Strings format_slot(const std::vector<T>& slot) {
  Strings texts;
  for (const T& value : slot) texts.push_back(format_value(value));
  return texts;
}

void copy_field(const Options& from, Options& to, Field field) {
  std::visit([&](auto member) { to.*member = from.*member; }, field);
}

}  // namespace

bool OptionSpec::is_switch() const { return std::holds_alternative<std::optional<bool> Options::*>(field); }

bool OptionSpec::is_list() const {
  return std::holds_alternative<Strings Options::*>(field) ||
         std::holds_alternative<std::vector<Protocol> Options::*>(field);
}

const OptionSpec& spec_of(Field field) { return *std::ranges::find(option_specs(), field, &OptionSpec::field); }

const OptionSpec* find_option(std::string_view name, const Fields& fields) {
  for (const OptionSpec& spec : option_specs()) {
    if (spec.name == name && includes(fields, spec.field)) return &spec;
  }
  return nullptr;
}

Strings names_of(const Fields& fields) {
  Strings names;
  for (const Field field : fields) names.push_back(spec_of(field).name);
  return names;
}

bool includes(const Fields& fields, Field field) { return std::ranges::find(fields, field) != fields.end(); }

Fields concat(std::initializer_list<Fields> lists) {
  Fields all;
  for (const Fields& list : lists) append(all, list);
  return all;
}

Result<> parse_into(Options& options, Field field, const std::string& text) {
  const NumberRange& range = spec_of(field).range;
  return std::visit([&](auto member) { return parse_value(new_value_in(options.*member), text, range); }, field);
}

Strings values_of(const Options& options, Field field) {
  return std::visit([&](auto member) { return format_slot(options.*member); }, field);
}

bool is_set(const Options& options, Field field) { return !values_of(options, field).empty(); }

Fields fields_set_in(const Options& options) {
  Fields fields;
  for (const OptionSpec& spec : option_specs()) {
    if (is_set(options, spec.field)) fields.push_back(spec.field);
  }
  return fields;
}

Options only(const Options& options, const Fields& fields) {
  Options kept;
  for (const Field field : fields) copy_field(options, kept, field);
  return kept;
}

Options without(Options options, const Fields& fields) {
  const Options unset;
  for (const Field field : fields) copy_field(unset, options, field);
  return options;
}

Options overlay(Options lower, const Options& upper) {
  for (const Field field : fields_set_in(upper)) copy_field(upper, lower, field);
  return lower;
}

Options with_overrides(Options stored, Options overrides) {
  const auto make_absolute = [](std::string& path) { path = path.empty() ? "" : fs::absolute(path).string(); };
  if (overrides.prompt) make_absolute(*overrides.prompt);
  if (overrides.example) make_absolute(*overrides.example);
  std::ranges::for_each(overrides.expose, make_absolute);
  if (overrides.model) stored.agent.reset();
  return overlay(std::move(stored), overrides);
}

std::string_view name_of(Protocol protocol) { return protocol == Protocol::text ? "text" : "tools"; }

}  // namespace regreen::app
