// The top of a file: the comment that names its environment, its imports, and the code that rules add below them.

#include "base/regex.h"
#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

bool loads_jest_globals(const Node& statement) {
  if (statement.kind() == "import_statement") return js::string_value(statement.field("source")) == "@jest/globals";
  const js::Nodes declarators = statement.named_children();
  const js::Call call = js::call_at(declarators.size() == 1 ? declarators.front().field("value") : Node());
  return call.is("", "require") && js::string_value(call[0]) == "@jest/globals";
}

// The names that a statement takes from @jest/globals and that Vitest has too, as an import writes them.
Strings names_kept_from(JestFile& file, const Node& statement) {
  Strings kept;
  for (const auto& binding : file.bindings().all()) {
    if (!statement.holds(binding.name)) continue;
    const std::string name = binding.imported_name();
    if (js::is_one_of(name, {"*", "default"})) {
      file.add_obstacle(statement, "@jest/globals as a whole", "Import each name from 'vitest'.");
    } else if (!js::is_one_of(name, {"jest", "xit", "xtest", "fit", "xdescribe", "fdescribe"})) {
      kept.push_back(name == binding.name.text() ? name : fmt::format("{} as {}", name, binding.name.text()));
    }
  }
  return kept;
}

bool is_directive(const Node& statement) {
  const js::Nodes parts = statement.named_children();
  return statement.kind() == "hash_bang_line" ||
         (statement.kind() == "expression_statement" && parts.size() == 1 && parts.front().kind() == "string");
}

bool is_require_statement(const Node& statement) {
  const js::Nodes parts = statement.named_children();
  return !parts.empty() && js::call_at(parts.front().field("value")).is("", "require");
}

// The start of the first statement's line, above any comment that belongs to that statement.
std::size_t start_of_code(const Source& source) {
  for (Node first : source.root().named_children()) {
    if (is_directive(first)) continue;
    for (Node above = first.previous(); above.text().starts_with("//") && above.line() + 1 == first.line() &&
                                        !contains(above.text(), "-environment") && !contains(above.text(), "@flow") &&
                                        !contains(above.text(), "@ts-nocheck");
         above = above.previous())
      first = above;
    return first.span().begin;
  }
  return source.text().size();
}

// The line after the imports that the file starts with.
std::size_t end_of_imports(const Source& source) {
  std::size_t end = start_of_code(source);
  for (const auto& statement : source.root().named_children()) {
    if (is_directive(statement)) continue;
    if (statement.kind() != "import_statement" && !is_require_statement(statement)) break;
    const std::size_t line_end = whole_lines(source.text(), statement.span()).end;
    const std::string_view rest = trim(source.text({statement.span().end, line_end}));
    end = rest.empty() || rest.starts_with("//") ? line_end : statement.span().end;
  }
  return end;
}

}  // namespace

void rewrite_environment_comment(JestFile& file) {
  static const Regex pragma(R"(@jest-environment\s+(\S+))");
  for (const auto& comment : file.source().comments()) {
    if (!contains(comment.text(), "@jest-environment")) continue;
    std::string text(comment.text());
    if (std::string name; pragma.search(text, &name)) {
      name = replace_all(replace_all(name, "@happy-dom/jest-environment", "happy-dom"), "jest-environment-", "");
      if (!js::is_one_of(name, {"node", "jsdom", "happy-dom"})) {
        file.add_obstacle(comment, "a custom environment", fmt::format("Vitest cannot use Jest's '{}'.", name));
        continue;
      }
      pragma.replace_first(text, fmt::format("@vitest-environment {}", name));
    }
    file.replace(comment.span(), replace_all(text, "@jest-environment-options", "@vitest-environment-options"));
  }
}

void rewrite_imports(JestFile& file) {
  const Source& source = file.source();
  Strings values;
  std::vector<Span> old_imports;
  for (const auto& statement : source.root().named_children()) {
    if (!loads_jest_globals(statement)) continue;
    file.add_use(statement, "@jest/globals", "Import from 'vitest' instead.");
    append(values, names_kept_from(file, statement));
    const Span lines = whole_lines(source.text(), statement.span());
    old_imports.push_back(trim(source.text(lines)) == statement.text() ? lines : statement.span());
  }
  for (const auto& name : file.settings().imports_globals ? file.names() : js::Nodes()) {
    const std::string global = file.api_name(name);
    if (js::is_one_of(global, {"describe", "it", "test", "expect", "beforeAll", "beforeEach", "afterAll", "afterEach"}))
      file.import_value(global);
  }
  // Vitest cannot be loaded with require(), so a CommonJS file uses the globals where it can.
  const bool uses_globals = file.settings().has_globals && !file.is_es_module();
  for (const auto& name : file.imported_values()) {
    const js::Binding* existing = file.bindings().visible(name, source.root());
    if (existing == nullptr && !has(values, name)) values.push_back(name);
    if (existing != nullptr && !js::is_one_of(existing->module(), {"vitest", "@jest/globals"}))
      file.add_obstacle(existing->name, "a name that Vitest needs", fmt::format("Rename this `{}`.", name));
  }
  if (uses_globals && std::ranges::none_of(values, [](const std::string& name) { return contains(name, " "); }))
    values.clear();

  std::string imports;
  if (!values.empty()) imports += fmt::format("import {{ {} }} from 'vitest';\n", join(values, ", "));
  const Strings types(file.imported_types().begin(), file.imported_types().end());
  if (!types.empty()) imports += fmt::format("import type {{ {} }} from 'vitest';\n", join(types, ", "));

  // A wrapping that reaches the end of the file goes before any other at its offset.
  const auto insert = [&](std::size_t offset, const std::string& code) {
    file.wrap({offset, source.text().size()}, file.in_file_style(code), "");
  };
  const std::size_t start = start_of_code(source);
  const std::size_t end = end_of_imports(source);
  if (old_imports.empty() && !imports.empty()) insert(start, start == end ? imports + "\n" : imports);
  for (const Span old : old_imports) file.replace(old, old == old_imports.front() ? file.in_file_style(imports) : "");
  if (file.preamble().empty()) return;
  const std::string preamble = join(file.preamble(), "\n");
  insert(end, start == end ? preamble + "\n" : "\n" + preamble);
}

}  // namespace regreen::vitest
