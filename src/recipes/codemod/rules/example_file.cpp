#include "recipes/codemod/rules/example_file.h"

#include "base/json.h"
#include "base/regex.h"

namespace regreen::codemod {
namespace {

constexpr int kMaxVariablesFollowed = 20;

std::optional<Reference> with_step(std::optional<Reference> reference, const std::string& step) {
  if (!reference || step.empty()) return std::nullopt;
  const bool is_module = !reference->module.empty() && reference->name == "default" && step != "()";
  return Reference{reference->module, is_module ? step : reference->name + (step == "()" ? "" : ".") + step};
}

Strings significant_tokens(const Node& node) {
  Strings words;
  for (const auto& token : bare(node).tokens()) {
    if (js::is_one_of(token.text(), {",", ";"})) continue;
    const std::optional<std::string> value = js::string_value(token);
    words.push_back(value ? "'" + *value : join(split(replace_all(token.text(), "\n", " "), ' '), " "));
  }
  return words;
}

}  // namespace

ExampleFile::ExampleFile(const std::string& path, const std::string& text)
    : source_(path, text), bindings_(source_.root()) {
  for (const auto& statement : root().named_children()) read_imports(statement);
}

void ExampleFile::read_imports(const Node& statement) {
  const std::size_t known = imports_.size();
  for (const auto& binding : bindings_.all()) {
    if (binding.scope == root() && statement.holds(binding.name) && !binding.module().empty())
      imports_.push_back({{binding.module(), binding.imported_name(), std::string(binding.name.text())}, statement});
  }
  const std::optional<std::string> module = js::string_value(statement.field("source"));
  if (!module) return;
  const bool is_reexport = statement.kind() == "export_statement";
  for (const auto& specifier : js::all_of_kind(statement, "export_specifier")) {
    const std::string name(specifier.field("name").text());
    const std::string alias(specifier.field("alias").text());
    imports_.push_back({{*module, name, alias.empty() ? name : alias}, statement, true});
  }
  if (imports_.size() == known) imports_.push_back({{*module, "*"}, statement, is_reexport});
}

js::Nodes ExampleFile::statements() const {
  js::Nodes statements = root().named_children();
  std::erase_if(statements, [&](const Node& statement) {
    return statement.kind() == "empty_statement" || std::ranges::count(imports_, statement, &Imported::statement) > 0;
  });
  return statements;
}

const Imported* ExampleFile::import_of(const Node& identifier) const {
  const js::Binding* binding =
      is_variable_name(identifier) ? bindings_.visible(identifier.text(), identifier) : nullptr;
  if (binding == nullptr) return nullptr;
  const auto found = std::ranges::find_if(imports_, [&](const Imported& imported) {
    return imported.statement.holds(binding->name) && imported.what.local == identifier.text();
  });
  return found != imports_.end() ? &*found : nullptr;
}

std::optional<Reference> ExampleFile::reference_at(const Node& expression) const { return follow(expression, 0); }

std::optional<Reference> ExampleFile::follow(const Node& expression, int depth) const {
  const Node node = js::unwrapped(expression);
  if (depth > kMaxVariablesFollowed) return std::nullopt;
  if (const auto module = js::string_value(module_loaded_by(node))) return Reference{*module, "default"};
  if (node.kind() == "await_expression") return follow(node.named_children().at(0), depth);
  if (is_member(node)) return with_step(follow(object_of(node), depth), member_name(node));
  if (callee_of(node)) return with_step(follow(callee_of(node), depth), "()");
  if (node.parent().kind() == "object_pattern") {
    const Node key = node.kind() == "object_assignment_pattern" ? node.field("left") : node;
    return with_step(given_to(node.parent(), depth), js::key_of(key));
  }
  if (node.kind() == "this") return Reference{"", "this"};
  if (!is_variable_name(node)) return std::nullopt;
  if (const Imported* imported = import_of(node))
    return Reference{imported->what.module, imported->what.name == "*" ? "default" : imported->what.name};
  const js::Binding* binding = bindings_.visible(node.text(), node);
  return binding != nullptr ? given_to(binding->name, depth) : Reference{"", std::string(node.text())};
}

// What a declared name or a pattern is given.
std::optional<Reference> ExampleFile::given_to(const Node& target, int depth) const {
  const Node parent = target.parent();
  if (parent.kind() == "variable_declarator") return follow(parent.field("value"), depth + 1);
  if (parent.kind() == "object_pattern") return follow(target, depth + 1);
  if (parent.kind().ends_with("assignment_pattern")) return given_to(parent, depth);
  if (parent.kind() == "pair_pattern") return follow(parent, depth + 1);
  const Node function = js::function_around(target);
  const js::Call call = js::call_taking(function);
  const js::Nodes parameters = js::parameters_of(function);
  const bool is_awaited = call.name == "then" && !parameters.empty() && parameters.front().holds(target);
  return is_awaited ? follow(call.object, depth + 1) : std::nullopt;
}

std::size_t ExampleFile::count(std::string_view word) const {
  return static_cast<std::size_t>(std::ranges::count(root().tokens(), word, &Node::text));
}

bool is_variable_name(const Node& node) {
  return js::is_one_of(node.kind(), {"identifier", "type_identifier", "shorthand_property_identifier"});
}

bool is_member(const Node& node) {
  return js::is_one_of(node.kind(), {"member_expression", "nested_type_identifier", "nested_identifier"}) ||
         (node.kind() == "subscript_expression" && !js::property_of(node).empty());
}

Node object_of(const Node& member) { return member.field(member.field("module") ? "module" : "object"); }

std::string member_name(const Node& member) {
  if (member.kind() == "subscript_expression") return js::property_of(member);
  return std::string(member.field(member.field("module") ? "name" : "property").text());
}

Node callee_of(const Node& node) {
  if (node.kind() == "new_expression") return node.field("constructor");
  return node.kind() == "call_expression" ? node.field("function") : Node();
}

Node bare(Node expression) {
  while (js::is_one_of(expression.kind(), {"parenthesized_expression", "jsx_expression"}) &&
         expression.named_children().size() == 1)
    expression = expression.named_children().front();
  return expression;
}

Node module_loaded_by(const Node& node) {
  const js::Call call = js::call_at(node);
  return (call.is("", "require") || call.is("", "import")) && js::string_value(call[0]) ? call[0] : Node();
}

bool is_module_name(const Node& node) {
  static const Regex takes_module(R"(require|import|require\.resolve|(jest|vi)\.\w*([mM]ock|Actual|Module)\w*)");
  const js::Call call = js::call_taking(node);
  return js::string_value(node) &&
         (node.parent().field("source") == node || (call[0] == node && takes_module.matches(call.callee.text())));
}

std::string package_of(const std::string& module) {
  const std::size_t scope = module.starts_with('@') ? module.find('/') + 1 : 0;
  return module.starts_with('.') ? "" : module.substr(0, module.find('/', scope));
}

bool is_same_code(const Node& a, const Node& b) { return significant_tokens(a) == significant_tokens(b); }

std::string literal_json(const Node& expression) {
  static const Regex plain(R"(true|false|null|0|[1-9]\d*|\d+\.\d*[1-9])");
  const Node node = bare(expression);
  if (const auto value = js::string_value(node)) return to_text(Json(*value));
  return plain.matches(node.text()) ? std::string(node.text()) : "";
}

}  // namespace regreen::codemod
