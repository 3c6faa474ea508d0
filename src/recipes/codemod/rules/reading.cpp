#include "recipes/codemod/rules/reading.h"

#include <fmt/core.h>

#include "base/regex.h"

namespace regreen::codemod {

bool Reading::takes_wide(Choice choice) {
  if (const auto known = std::ranges::find(choices_, choice.wide, &Choice::wide); known != choices_.end())
    return known->is_wide;
  choice.is_wide ^= reversed_.contains(choice.wide);
  return choices_.emplace_back(std::move(choice)).is_wide;
}

bool Reading::mentions(std::string_view name) const {
  return Regex(R"((^|[^\w$/@-]))" + Regex::escape(name) + R"(($|[^\w$/-]))").search(description_);
}

Reference Reading::member_reference(const ExampleFile& file, const Node& member) {
  static const Regex well_known(R"([A-Z$_].*|(window|document|globalThis|console|process|jest|vi|cy|expect)\b.*)");
  const std::string name = is_member(member) ? member_name(member) : js::key_of(member);
  Reference of_any{"", "." + name};
  const std::optional<Reference> particular = file.reference_at(member);
  if (!particular) return of_any;
  // A short example often leaves an ordinary variable undeclared, and does not mean a global by it.
  const bool is_meant =
      !particular->module.empty() || well_known.matches(particular->name) || mentions(particular->name);
  const Node call = member.parent();
  const std::string_view arguments = callee_of(call) == member ? call.field("arguments").text() : "";
  const std::string owner = particular->module.empty() ? "" : fmt::format(" from `{}`", particular->module);
  const bool is_wide = takes_wide({.wide = fmt::format("`.{}` changes on any object", name),
                                   .narrow = fmt::format("only `{}`{} changes", particular->name, owner),
                                   .input = fmt::format("export const use = (other) => other.{}{};\n", name, arguments),
                                   .is_wide = !is_meant});
  return is_wide ? of_any : *particular;
}

}  // namespace regreen::codemod
