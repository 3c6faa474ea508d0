#include <fmt/core.h>

#include "recipes/codemod/rules/comparison.h"

namespace regreen::codemod {
namespace {

// The names are those of kindOf() in templates/library.
std::string kind_of_value(const Node& node) {
  if (js::is_function(node)) return "function";
  if (js::is_one_of(node.kind(), {"string", "template_string"})) return "string";
  if (js::is_one_of(node.kind(), {"true", "false"})) return "boolean";
  return js::is_one_of(node.kind(), {"object", "array", "number"}) ? std::string(node.kind()) : "";
}

bool is_key(const Node& node) { return node.kind() == "property_identifier" || node.parent().field("key") == node; }

}  // namespace

// Turns what two expressions share into holes.
class Comparison::PatternWriter {
 public:
  PatternWriter(Comparison& comparison, const Node& to) : comparison_(comparison), to_(to) {}

  Explained write(const Node& from, const Node& renamed_callee) {
    const Node callee = callee_of(from);
    const std::optional<std::string> anchor = anchor_pattern(callee ? callee : from, renamed_callee);
    const Node arguments = from.field("arguments");
    if (!anchor || (callee && arguments.kind() != "arguments")) return std::nullopt;
    rewrite_.from = callee ? fmt::format("{}{}({})", from.kind() == "new_expression" ? "new " : "", *anchor,
                                         arguments_pattern(arguments))
                           : *anchor;
    rewrite_.to = template_of(to_);
    if (!is_general_) return std::nullopt;
    inner_.rewrites.push_back(rewrite_);
    return inner_;
  }

 private:
  // The first node of the output that passes `test`. One that no hole stands for yet comes before one that does.
  Node find(const std::function<bool(const Node&)>& test) const {
    Node found, taken;
    to_.walk([&](const Node& node) {
      const bool is_taken = std::ranges::count(filled_, node, &Filled::node) > 0;
      if (!found && node.named() && !is_key(node) && test(node)) (is_taken ? taken : found) = node;
      return !found && !is_taken;
    });
    return found ? found : taken;
  }

  Node copy_of(const Node& part) {
    if (const Node same = find([&](const Node& node) { return is_same_code(node, part); })) return same;
    // A callback may have changes of its own.
    const Node callback = js::is_function(part) ? find(js::is_function) : Node();
    const Explained changes = callback ? comparison_.compare(part, callback) : std::nullopt;
    if (changes) inner_.add(*changes);
    return changes ? callback : Node();
  }

  std::string new_hole(std::string_view name) {
    const std::string stem = js::is_identifier(name) ? "$" + replace_all(name, "$", "S") : "$value";
    std::string hole = stem;
    for (int number = 2; has(holes_, hole); ++number) hole = fmt::format("{}{}", stem, number);
    return holes_.emplace_back(std::move(hole));
  }

  // A hole for `part`, which `copy` in the output is filled from, if there is a copy.
  std::string hole_for(const Node& part, const Node& copy) {
    const std::string key = js::key_of(js::value_of(copy.parent()) == copy ? copy.parent() : copy);
    const std::string kind = kind_of_value(part);
    const std::string own = is_member(part)          ? member_name(part)
                            : is_variable_name(part) ? std::string(part.text())
                                                     : kind;
    std::string hole = new_hole(key.empty() ? own : key);
    if (!kind.empty()) rewrite_.kinds[hole] = kind;
    if (copy) filled_.push_back({copy, hole});
    return hole;
  }

  std::optional<std::string> anchor_pattern(const Node& anchor, const Node& renamed_callee) {
    const ExampleFile& before = comparison_.before_;
    const std::optional<Reference> was = before.reference_at(anchor);
    const auto is_anchor = [&](const Node& node) {
      if (!is_member(node) && !is_variable_name(node)) return false;
      const std::optional<Reference> now = comparison_.after_.reference_at(node);
      return was && now ? comparison_.imports_.moved(*was).is(*now) : is_same_code(node, anchor);
    };
    const Node kept = renamed_callee ? renamed_callee : find(is_anchor);
    old_module_ = was ? was->module : "";
    keeps_callee_ = kept && kept == callee_of(to_);
    const bool is_export = was && !was->module.empty() && was->is_simple();
    const Node receiver = is_member(anchor) && !kept && !is_export ? copy_of(object_of(anchor)) : Node();
    const std::optional<Reference> owner = comparison_.owner_at(anchor);
    // Without its receiver, a member of any object would leave nothing to tell one use from another.
    if (!owner || (!kept && !receiver && !was)) return std::nullopt;
    if (!receiver) {
      std::string hole = hole_for(anchor, kept);
      rewrite_.names[hole] = kept || !was ? *owner : *was;
      return hole;
    }
    const std::string hole = hole_for(object_of(anchor), receiver);
    if (const auto object = before.reference_at(object_of(anchor)); object && !owner->name.starts_with('.'))
      rewrite_.names[hole] = *object;
    return fmt::format("{}.{}", hole, member_name(anchor));
  }

  std::string arguments_pattern(const Node& arguments) {
    js::Nodes list = arguments.named_children();
    // The last arguments, where they stay the last of a call, may be any number.
    const Node copy = keeps_callee_ ? Node() : find([&](const Node& node) {
      return node.kind() == "arguments" && is_same_code(node, arguments);
    });
    js::Nodes others = (copy ? copy : to_.field("arguments")).named_children(), shared;
    while (!list.empty() && !others.empty() && is_same_code(list.back(), others.back())) {
      shared.push_back(others.back());
      list.pop_back();
      others.pop_back();
    }
    const std::string rest = copy || !shared.empty() ? "..." + new_hole("rest") : "";
    if (copy) filled_.push_back({copy, "(" + rest + ")"});
    fill_with_spread(shared, rest);
    Strings parts;
    for (const auto& argument : list) parts.push_back(pattern_of(bare(argument)));
    if (!rest.empty()) parts.push_back(rest);
    return join(parts, ", ");
  }

  // The first of `nodes` becomes the spread, and the others go.
  void fill_with_spread(const js::Nodes& nodes, const std::string& spread) {
    for (const auto& node : nodes) filled_.push_back({node, node == nodes.front() ? spread : ""});
  }

  std::string pattern_of(const Node& part) {
    if (const Node copy = copy_of(part)) return hole_for(part, copy);
    if (part.kind() == "object") return object_pattern(part);
    if (!literal_json(part).empty()) return literal_json(part);
    if (part.kind() != "array") return hole_for(part, {});
    Strings elements;
    for (const auto& element : part.named_children()) elements.push_back(pattern_of(element));
    return "[" + join(elements, ", ") + "]";
  }

  // The properties that stay together in one object of the output may be any properties.
  std::string object_pattern(const Node& object) {
    js::Nodes kept, changed;
    for (const auto& property : object.named_children()) {
      const Node copy =
          find([&](const Node& node) { return node.parent().kind() == "object" && is_same_code(node, property); });
      const bool stays = copy && (kept.empty() || copy.parent() == kept.front().parent());
      stays ? kept.push_back(copy) : changed.push_back(property);
    }
    std::string rest = kept.empty() ? "" : new_hole("options");
    fill_with_spread(kept, "..." + rest);
    if (changed.empty() && !kept.empty()) {
      rewrite_.kinds[rest] = "object";
      return rest;
    }
    Strings parts;
    for (const auto& property : changed) {
      is_general_ &= js::is_identifier(js::key_of(property));
      parts.push_back(fmt::format("{}: {}", js::key_of(property), pattern_of(bare(js::value_of(property)))));
    }
    if (!kept.empty()) parts.push_back("..." + rest);
    return "{ " + join(parts, ", ") + " }";
  }

  std::string template_of(const Node& node) {
    if (const auto text = replacement_for(node)) return *text;
    if (!js::is_one_of(node.kind(), {"arguments", "object"}))
      return node.rewritten([&](const Node& part) { return template_of(part); });
    Strings parts;
    for (const auto& item : node.named_children()) parts.push_back(template_of(item));
    std::erase(parts, "");
    if (node.kind() == "arguments") return "(" + join(parts, ", ") + ")";
    return parts.empty() ? "{}" : "{ " + join(parts, ", ") + " }";
  }

  // The hole that stands for a node of the output: a part of the input, or an import.
  std::optional<std::string> replacement_for(const Node& node) {
    const auto with_key = [&](const std::string& hole) {
      const bool needs_key = node.kind() == "shorthand_property_identifier" && hole.starts_with('$');
      return needs_key ? fmt::format("{}: {}", node.text(), hole) : hole;
    };
    auto known = std::ranges::find(filled_, node, &Filled::node);
    if (known == filled_.end() && is_variable_name(node))
      known = std::ranges::find(filled_, node.text(), [](const Filled& item) { return item.node.text(); });
    if (known != filled_.end()) return with_key(known->text);
    const ExampleFile& after = comparison_.after_;
    const Imported* imported = after.import_of(node);
    if (imported == nullptr) {
      // Other files do not have the example's variables.
      const js::Binding* local = is_variable_name(node) ? after.bindings().of(node) : nullptr;
      is_general_ &= local == nullptr || to_.holds(local->name);
      return std::nullopt;
    }
    std::string hole = new_hole(node.text());
    rewrite_.names[hole] = comparison_.imports_.imported_as(*imported, old_module_);
    filled_.push_back({node, hole});
    return with_key(hole);
  }

  struct Filled {
    Node node;  // of the output
    std::string text;
  };

  Comparison& comparison_;
  Node to_;
  Rewrite rewrite_;
  Changes inner_;
  Strings holes_;
  std::vector<Filled> filled_;
  std::string old_module_;
  bool keeps_callee_ = false;
  bool is_general_ = true;
};

Comparison::Explained Comparison::rewrite_of(const Node& from, const Node& to, const Node& renamed_callee) {
  // An undeclared name in a short example is seldom a global, unless the example replaces it by an import.
  const bool is_plain_name = is_variable_name(from) && before_.import_of(from) == nullptr;
  if (is_plain_name && (before_.bindings().of(from) != nullptr || after_.count(from.text()) > 0)) return std::nullopt;
  return PatternWriter(*this, to).write(from, renamed_callee);
}

}  // namespace regreen::codemod
