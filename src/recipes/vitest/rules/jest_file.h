#pragma once

#include <fmt/format.h>

#include <set>

#include "recipes/vitest/rules/module_graph.h"
#include "recipes/vitest/rules/rules.h"
#include "syntax/javascript/bindings.h"
#include "syntax/source.h"

namespace regreen::vitest {

// A call of `it`, `test`, `describe` or a hook, with any modifiers.
struct TestCall {
  enum Kind { none, test, group, before_hook, after_hook };

  Kind kind = none;
  Node callback;
  js::Call each;  // `it.each(table)`, if there is a table
};

// The file that the rules read, and the edits and findings that they add to it.
class JestFile {
 public:
  JestFile(const std::string& path, const std::string& text, const JestSettings& settings);

  const Source& source() const { return source_; }
  const JestSettings& settings() const { return settings_; }
  const js::Bindings& bindings() const { return bindings_; }
  const js::Nodes& names() const { return names_; }
  const std::vector<js::Call>& calls() const { return calls_; }
  const ModuleGraph& graph();
  bool is_typescript() const;
  bool is_es_module() const;
  bool has_tests() const;

  // The name of a global, or the exported name of an import from Jest or Vitest. Otherwise empty.
  std::string api_name(const Node& name) const;
  // The method in `jest.method()` or `vi.method()`. Otherwise empty.
  std::string_view jest_method(const js::Call& call) const;
  bool calls_jest(std::initializer_list<std::string_view> methods) const;
  // Whether the call is a statement `jest.isolateModules(() => { ... })`, whose block can take its place.
  bool is_isolated_block(const js::Call& call) const;
  TestCall test_call(const js::Call& call) const;

  // Of two wrappings of the same span, the first is the outer.
  void wrap(Span span, std::string before, std::string after);
  void replace(Span span, std::string text);
  // Makes `await` legal at `place`. False if that would change what a caller gets.
  bool allow_await(const Node& place);
  void make_async(const Node& function);

  // Each returns the name to use.
  std::string import_value(const std::string& name);
  std::string import_type(const std::string& name);
  std::string unused_name(std::string name) const;
  const std::set<std::string>& imported_values() const { return values_; }
  const std::set<std::string>& imported_types() const { return types_; }

  // Adds code below the imports, once. It is written with single quotes and two spaces.
  void add_preamble(std::string code);
  const Strings& preamble() const { return preamble_; }
  std::string in_file_style(std::string_view code) const;

  // What the rules cannot rewrite, and what they do rewrite because it must not stay.
  void add_obstacle(const Node& place, std::string cause, std::string message);
  void add_use(const Node& place, std::string cause, std::string message);
  const std::vector<Obstacle>& obstacles() const { return obstacles_; }
  const std::vector<Obstacle>& uses() const { return uses_; }

  std::string edited_text() const;

 private:
  struct Wrapping {
    Span span;
    std::string before, after;
  };

  Source source_;
  const JestSettings& settings_;
  js::Bindings bindings_;
  js::Nodes names_;
  std::vector<js::Call> calls_;
  std::optional<ModuleGraph> graph_;

  std::vector<Wrapping> wrappings_;
  Edits replacements_;
  std::set<std::size_t> async_functions_;
  std::set<std::string> values_, types_;
  Strings preamble_;
  std::vector<Obstacle> obstacles_, uses_;
};

bool has_token(const Node& node, std::string_view token);

// The expression, or the initial value of the variable that it names.
Node resolved(const JestFile& file, const Node& expression);

}  // namespace regreen::vitest
