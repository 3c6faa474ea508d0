#include "recipes/vitest/rules/rules.h"

#include "syntax/javascript/bindings.h"
#include "syntax/source.h"

namespace regreen::vitest {
namespace {

js::Nodes jest_objects_in(const Source& source) {
  const js::Bindings bindings(source.root());
  js::Nodes names = js::names_in(source.root());
  std::erase_if(names, [&](const Node& name) { return name.text() != "jest" || bindings.of(name) != nullptr; });
  return names;
}

}  // namespace

Rewritten rewrite_file(const std::string& path, const std::string& text, const JestSettings& /*settings*/) {
  const Source source(path, text);
  Edits edits;
  for (const auto& name : jest_objects_in(source)) edits.push_back({name.span(), "vi"});
  return {apply_edits(text, edits), {}};
}

std::vector<Obstacle> jest_uses_in(const std::string& path, const std::string& text, const JestSettings& /*settings*/) {
  const Source source(path, text);
  std::vector<Obstacle> uses;
  for (const auto& name : jest_objects_in(source))
    uses.push_back({name.line(), "the jest object", "Vitest has no `jest`. Use `vi`."});
  return uses;
}

}  // namespace regreen::vitest
