#pragma once

#include <filesystem>
#include <set>

#include "recipes/vitest/rules/rules.h"

namespace regreen::vitest {

bool is_relative_specifier(std::string_view specifier);
bool is_typescript_path(std::string_view path);

// What the modules that a file reaches in its project do with other modules. It matches patterns and does not parse,
// because each test file of an application reaches hundreds of modules.
class ModuleGraph {
 public:
  enum class Format { unknown, commonjs, needs_transform };

  ModuleGraph(std::string path, const std::string& text, const JestSettings& settings);

  // The same for all specifiers of one module. `specifier` is written in the first file.
  std::string id_of(const std::string& specifier) const { return id_from(path_, specifier); }
  Format format_of(const std::string& specifier) const;
  // Whether Jest's settings lead it to a file of the project, or it has one of the usual forms of an alias.
  bool is_alias(const std::string& specifier) const;
  bool is_local(const std::string& specifier) const { return is_relative_specifier(specifier) || is_alias(specifier); }

  // A module other than the first file that loads this one with require(), or "".
  std::string requirer_of(const std::string& specifier) const;
  bool is_loaded(const std::string& specifier) const { return loaded_.contains(id_of(specifier)); }
  bool may_be_default_imported(const std::string& specifier) const;
  // Whether any module has `new name` or `extends name`.
  bool is_constructed(std::string_view name) const { return constructed_.contains(name); }

 private:
  std::string id_from(const std::string& importer, const std::string& specifier) const;
  std::optional<std::string> aliased_file(const std::string& specifier) const;
  std::optional<std::string> file_at(const std::filesystem::path& path) const;
  void scan(const std::string& path, std::string text, Strings& pending);

  std::string path_;
  const JestSettings& settings_;
  std::set<std::string, std::less<>> loaded_, default_imports_, constructed_, replaced_;
  std::map<std::string, std::string> requirers_;
  bool has_unknown_aliases_ = false;  // what lies behind those is not seen
};

}  // namespace regreen::vitest
