#include "recipes/speedup/literal_lets.h"

#include "base/regex.h"
#include "judge/changed_file.h"

namespace regreen::speedup {

std::optional<std::string> literal_of(const Part* part) {
  static const Regex literal(R"(nil|true|false|-?\d[\d_.]*|:\w+|'[^'\n]*'|"[^"#\n]*")");
  if (part == nullptr || part->role != Role::let || part->is_shared || part->statements().size() != 1)
    return std::nullopt;
  const std::string code(part->statements().front().text());
  return literal.matches(code) ? std::optional(code) : std::nullopt;
}

Edits edits_to_inline(const Part& let, const LiteralLets& literals) {
  Edits edits;
  let.block().walk([&](const Node& node) {
    const bool is_shorthand = node.kind() == "pair" && !node.field("value");
    const bool is_name = node.kind() == "identifier" && node.parent().field("method") != node;
    const auto literal = literals.find(is_shorthand ? node.field("key").text() : node.text());
    if (literal != literals.end() && is_shorthand)
      edits.push_back({{node.span().end, node.span().end}, " " + literal->second});
    if (literal != literals.end() && is_name) edits.push_back({node.span(), literal->second});
    return true;
  });
  return edits;
}

std::string code_with_literals(const Part& let, const LiteralLets& literals) {
  const Node body = let.block().field("body");
  Edits edits = edits_to_inline(let, literals);
  for (auto& [span, text] : edits) span = {span.begin - body.span().begin, span.end - body.span().begin};
  return canonical(Source("let.rb", apply_edits(body.text(), edits)).root());
}

}  // namespace regreen::speedup
