#include "recipes/enzyme/rules/rewrite_context.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/file_roles.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/rules/helpers_module.h"

namespace regreen::enzyme {

RewriteContext::RewriteContext(const Original& given) : original(given), uses(given), sources_(given.file.text()) {
  const TestFile& file = original.file;
  const Nodes strings = js::all_of_kind(file.root(), "string");
  if (!strings.empty()) quote = strings.front().text().front();
  const Nodes statements = js::all_of_kind(file.root(), "expression_statement");
  if (2 * std::ranges::count_if(statements, [](const Node& statement) { return statement.text().ends_with(';'); }) <
      std::ssize(statements))
    semicolon = "";
  Regex(R"(\{\n+(\t| {2,4})\w)").search(file.text(), &indent_unit);
  has_trailing_commas = Regex(R"(,\n\s*\))").search(file.text());
  for (const auto line : lines_of(file.text())) line_width = std::max(line_width, line.size());
  is_typed = Regex(R"(\.[cm]?tsx?$)").search(file.path());

  for (const auto& path : original.recording.loaded) sources_ += file.reader()(path).value_or("");
  reads_clock_ = Regex(R"(new Date\(\)|Date\.now\b|Math\.random|\b(moment|dayjs|uuid\w*|nanoid)\(\))").search(sources_);
}

std::string RewriteContext::local_name(const std::string& name, std::string_view module) const {
  for (const auto& binding : original.file.bindings().all()) {
    if (binding.module().ends_with(module) && binding.imported_name() == name) return std::string(binding.name.text());
  }
  const auto has_same_name = [&](const Binding& binding) { return binding.name.text() == name; };
  if (std::ranges::none_of(original.file.bindings().all(), has_same_name)) return name;
  return "rtl" + capitalised(name);
}

std::string RewriteContext::library(const std::string& name) const { return local_name(name, kTestingLibrary); }

std::string RewriteContext::local_name_of_helper(const std::string& name) const {
  return local_name(name, kHelpersModule);
}

bool RewriteContext::touches_wrappers(const Node& code) const {
  Nodes parts = {code};
  for (std::size_t next = 0; next < parts.size(); ++next) {
    if (uses.first_in(parts[next]) != nullptr) return true;
    for (const auto& name : js::names_in(parts[next])) {
      const Binding* binding = original.file.binding_of(name);
      if (name.kind() == "type_identifier" || (binding != nullptr && binding->name == name)) continue;
      if (original.file.comes_from_enzyme(name)) return true;
      const Node function = binding != nullptr ? js::unwrapped(binding->initial()) : Node();
      if (js::is_function(function) && std::ranges::find(parts, function) == parts.end()) parts.push_back(function);
    }
  }
  return false;
}

bool RewriteContext::is_deterministic(const std::string& text) const {
  if (!reads_clock_) return true;
  const Regex as_literal(fmt::format(R"(['"`>]\s*{}\s*['"`<])", Regex::escape(text)));
  return !Regex(R"(\d+)").matches(text) && as_literal.search(sources_);
}

std::optional<Import> RewriteContext::import_of(const std::string& name) const {
  const TestFile& test = original.file;
  const Regex imports_name(fmt::format(R"(import [^;]*\b{}\b[^;]*from)", Regex::escape(name)));
  Strings paths = original.recording.loaded;
  // The test may import the component through an index file, and mocking that file would not affect the parent
  // component. So the test's own imports are tried last.
  std::erase_if(paths, [&](const std::string& path) { return path == test.path() || is_test_file(path); });
  paths.push_back(test.path());
  for (const auto& path : paths) {
    const std::string text = test.reader()(path).value_or("");
    if (!imports_name.search(text)) continue;
    const TestFile importer(path, decoded(text));
    const Binding* binding = importer.bindings().visible(name, importer.root());
    std::string module = binding != nullptr ? binding->module() : "";
    if (module.empty()) continue;
    if (module.starts_with('.')) module = specifier_for(fs::path(path).parent_path() / module, test.path());
    return Import{name, module, binding->imported_name()};
  }
  return {};
}

std::string capitalised(std::string name) {
  if (!name.empty()) name.front() = static_cast<char>(std::toupper(name.front()));
  return name;
}

}  // namespace regreen::enzyme
