#include "recipes/vitest/rules/module_graph.h"

#include <filesystem>

#include "base/regex.h"

namespace regreen::vitest {
namespace {

bool is_script_path(std::string_view path) {
  static const Regex extension(R"(\.[cm]?[jt]sx?$)");
  return extension.search(path);
}

}  // namespace

bool is_relative_specifier(std::string_view specifier) { return specifier.starts_with('.'); }

bool is_alias_specifier(std::string_view specifier) {
  return specifier.starts_with("@/") || specifier.starts_with("src/") || specifier.starts_with('~') ||
         specifier.starts_with('#');
}

bool is_typescript_path(std::string_view path) {
  static const Regex extension(R"(\.[cm]?tsx?$)");
  return extension.search(path);
}

ModuleGraph::ModuleGraph(std::string path, const std::string& text, const JestSettings& settings)
    : path_(std::move(path)), settings_(settings) {
  // A module with a factory is not loaded, so what it loads does not count.
  static const Regex factory(R"(\b(?:jest|vi)\.mock\(\s*['"]([^'"]+)['"]\s*,)");
  std::string specifier;
  for (std::string_view rest = text; factory.find_next(rest, &specifier);) replaced_.insert(id_of(specifier));

  Strings pending;
  scan(path_, text, pending);
  while (settings_.read && !pending.empty()) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    if (auto code = settings_.read(next)) scan(next, std::move(*code), pending);
  }
}

std::string ModuleGraph::id_from(const std::string& importer, const std::string& specifier) const {
  if (!is_relative_specifier(specifier)) return specifier.starts_with("node:") ? specifier.substr(5) : specifier;
  const auto joined = (std::filesystem::path(importer).parent_path() / specifier).lexically_normal();
  if (!settings_.read) return joined.generic_string();
  if (joined.has_extension() && settings_.read(joined.generic_string())) return joined.generic_string();
  // TypeScript's imports may name the compiled file.
  const auto stem = joined.extension() == ".js" ? joined.parent_path() / joined.stem() : joined;
  for (const auto& base : {stem, (joined / "index").lexically_normal()}) {
    for (const char* extension : {".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs"}) {
      std::string candidate = base.generic_string().append(extension);
      if (settings_.read(candidate)) return candidate;
    }
  }
  return joined.generic_string();
}

void ModuleGraph::scan(const std::string& path, std::string text, Strings& pending) {
  static const Regex comment(R"((?m)^\s*(?://|/?\*).*$)");
  static const Regex load(R"(\b(from|import|require|requireActual|importActual)\s*\(?\s*['"]([^'"\n]+)['"])");
  static const Regex default_import(
      R"(\b(?:import\s+[\w$]+\s*(?:,[^'"]*?)?|(?:import|export)\s*\{[^}]*\bdefault\b[^}]*\}\s*)from\s*['"]([^'"\n]+)['"])");
  static const Regex construction(R"(\b(?:new|extends)\s+(?:[\w$]+\.)*([\w$]+))");
  comment.replace_all(text, "");

  std::string keyword;
  std::string found;
  for (std::string_view rest = text; load.find_next(rest, &keyword, &found);) {
    const std::string id = id_from(path, found);
    if (keyword == "require" && path != path_) requirers_.emplace(id, path);
    has_aliases_ = has_aliases_ || is_alias_specifier(found);
    const bool is_new = loaded_.insert(id).second;
    const bool runs = keyword.ends_with("Actual") ? path == path_ : is_new && !replaced_.contains(id);
    if (runs && is_relative_specifier(found) && is_script_path(id) && id != path_) pending.push_back(id);
  }
  for (std::string_view rest = text; default_import.find_next(rest, &found);)
    default_imports_.insert(id_from(path, found));
  for (std::string_view rest = text; construction.find_next(rest, &found);) constructed_.insert(found);
}

ModuleGraph::Format ModuleGraph::format_of(const std::string& specifier) const {
  if (is_alias_specifier(specifier)) return Format::needs_transform;
  if (!settings_.read || !is_relative_specifier(specifier)) return Format::unknown;
  const std::string id = id_of(specifier);
  const auto text = settings_.read(id);
  if (!text) return Format::unknown;
  if (id.ends_with(".json")) return Format::commonjs;
  static const Regex statement(R"((?m)^(?:import|export)[\s{*])");
  const bool is_plain = is_script_path(id) && !is_typescript_path(id) && !id.ends_with("x");
  return is_plain && !statement.search(*text) ? Format::commonjs : Format::needs_transform;
}

bool ModuleGraph::may_be_default_imported(const std::string& specifier) const {
  // What lies behind an alias is not seen.
  return default_imports_.contains(id_of(specifier)) || (has_aliases_ && !is_loaded(specifier));
}

std::string ModuleGraph::requirer_of(const std::string& specifier) const {
  const auto found = requirers_.find(id_of(specifier));
  return found != requirers_.end() ? found->second : "";
}

}  // namespace regreen::vitest
