#include "recipes/codemod/mechanical.h"

#include <fmt/core.h>

#include <algorithm>

#include "recipes/codemod/change_keywords.h"
#include "recipes/codemod/variations_by_kind.h"
#include "syntax/javascript/bindings.h"
#include "syntax/source.h"

namespace regreen::codemod {
namespace {

class VariationGenerator {
 public:
  explicit VariationGenerator(const Sample& example)
      : source_("input" + example.extension, example.text),
        bindings_(source_.root()),
        imports_(js::all_of_kind(source_.root(), "import_statement")) {}

  std::string aliased() const {
    Edits edits;
    for (const auto* binding : named_imports()) {
      const std::string name(binding->name.text());
      const std::string alias = (std::isupper(static_cast<unsigned char>(name.front())) != 0 ? "My" : "my_") + name;
      edits.push_back(
          {binding->name.span(), binding->name.parent().field("alias") ? alias : fmt::format("{} as {}", name, alias)});
      rename(*binding, alias, edits);
    }
    return apply_edits(source_.text(), edits);
  }

  std::string through_namespace() const {
    Edits edits;
    for (const auto* binding : named_imports()) {
      const Node list = binding->name.parent().parent();
      const std::string namespace_name = fmt::format("Library{}", binding->declaration.line());
      edits.push_back({list.span(), "* as " + namespace_name});
      rename(*binding, namespace_name + "." + binding->imported_name(), edits);
    }
    return apply_edits(source_.text(), edits);
  }

  std::string with_require() const {
    Edits edits;
    for (const auto& statement : imports_) {
      std::string lines;
      Strings members;
      const std::string call = fmt::format("require({})", statement.field("source").text());
      for (const auto& binding : bindings_.all()) {
        const std::string name(binding.name.text());
        if (!statement.holds(binding.name)) continue;
        if (!is_named(binding)) lines += fmt::format("const {} = {};\n", name, call);
        if (is_named(binding))
          members.push_back(binding.imported_name() == name ? name : binding.imported_name() + ": " + name);
      }
      if (!members.empty()) lines += fmt::format("const {{ {} }} = {};\n", join(members, ", "), call);
      if (!statement.text().starts_with("import type"))
        edits.push_back({statement.span(), lines.empty() ? call + ";" : std::string(trim(lines))});
    }
    return apply_edits(source_.text(), edits);
  }

  std::string commented() const {
    Edits edits = {{{0, 0}, source_.text().starts_with("#!") ? "" : "/* A licence, which must stay. */\n"}};
    for (const auto& statement : source_.root().named_children()) {
      const std::size_t at = statement.span().begin;
      if (at > 0 && source_.text()[at - 1] == '\n')
        edits.push_back({{at, at}, fmt::format("// A remark on line {}.\n", statement.line())});
    }
    return apply_edits(source_.text(), edits);
  }

  std::string in_other_quotes() const {
    return source_.root().rewritten([](const Node& node) -> std::optional<std::string> {
      const std::string_view inside = node.kind() == "string" ? node.text().substr(1, node.text().size() - 2) : "'";
      if (inside.find_first_of("'\"\\") != std::string_view::npos) return std::nullopt;
      return fmt::format("{0}{1}{0}", node.text().starts_with('"') ? '\'' : '"', inside);
    });
  }

  // A function whose parameters shadow the imports, and that calls one of them as the example does. The codemod must
  // not change it.
  std::string shadowing_function(const ChangeKeywords& keywords) const {
    Strings names;
    std::string use;
    for (const auto& binding : bindings_.all()) {
      if (binding.module().empty()) continue;
      names.emplace_back(binding.name.text());
      for (const auto& read : binding.reads) {
        const Node callee = js::member_on(read) ? js::member_on(read) : read;
        const js::Call call = js::call_at(callee.parent());
        const bool is_touched = has(keywords.words(), read.text()) || has(keywords.words(), binding.module());
        const bool is_plain =
            call && call.callee == callee && keywords.shared_with(call.node.field("arguments").text()) == 0;
        if (use.empty() && is_touched && is_plain && !contains(call.node.text(), "await")) use = call.node.text();
      }
    }
    return use.empty() ? "" : fmt::format("\nfunction unrelated({}) {{\n  return {};\n}}\n", join(names, ", "), use);
  }

  std::string with_statements_repeated() const {
    std::string again;
    for (const auto& statement : source_.root().named_children()) {
      const Node inner = statement.kind() == "export_statement" ? statement.field("declaration") : statement;
      if (inner && inner.kind() != "import_statement" && !contains(inner.text(), "require("))
        again += indent(inner.text(), "  ") + "\n";
    }
    return again.empty() ? source_.text() : fmt::format("{}\n{{\n{}}}\n", source_.text(), again);
  }

 private:
  static bool is_named(const js::Binding& binding) { return binding.name.parent().kind() == "import_specifier"; }

  std::vector<const js::Binding*> named_imports() const {
    std::vector<const js::Binding*> found;
    for (const auto& binding : bindings_.all()) {
      if (is_named(binding)) found.push_back(&binding);
    }
    return found;
  }

  static void rename(const js::Binding& binding, const std::string& name, Edits& edits) {
    for (const auto& read : binding.reads) {
      const bool is_shorthand = read.kind() == "shorthand_property_identifier";
      edits.push_back({read.span(), is_shorthand ? fmt::format("{}: {}", read.text(), name) : name});
    }
  }

  Source source_;
  js::Bindings bindings_;
  js::Nodes imports_;
};

}  // namespace

Samples mechanical_variations(const Sample& example, const std::string& description) {
  const VariationGenerator generator(example);
  const std::string& output = *example.expected;
  Samples samples;
  const auto add = [&](const char* name, const std::string& text, std::optional<std::string> expected = {}) {
    if (trim(text) != trim(example.text))
      samples.push_back({Origin::mechanical, name, example.extension, text, std::move(expected)});
  };
  add("aliased-import", generator.aliased());
  add("namespace-import", generator.through_namespace());
  add("require", generator.with_require());
  add("comments", generator.commented());
  add("other-quotes", generator.in_other_quotes(), output);
  add("crlf", replace_all(example.text + "\n// The end.\n", "\n", "\r\n"), output + "\n// The end.\n");
  const std::string shadowing = generator.shadowing_function(ChangeKeywords(example));
  add("shadowing", example.text + shadowing, output + shadowing);
  add("two-occurrences", generator.with_statements_repeated());
  add("directive", "\"use client\";\n\n" + example.text);
  const Derivation derivation = derive({example}, description);
  for (const auto& [name, text] : variations_by_kind(example, derivation.changes)) add(name, text);
  if (const std::string other = from_another_package(example, derivation); !other.empty())
    add("another-package", other, other);
  add("already-migrated", output, output);
  return samples;
}

Samples without_mechanical_fixtures(Samples samples, const std::string& description) {
  const Samples mechanical = mechanical_variations(samples.front(), description);
  std::erase_if(samples, [&](const Sample& sample) {
    return sample.origin == Origin::fixture && std::ranges::count(mechanical, sample.name, &Sample::name) > 0;
  });
  return samples;
}

}  // namespace regreen::codemod
