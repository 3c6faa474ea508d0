#include "recipes/vitest/rules/module_graph.h"

#include "base/regex.h"

namespace regreen::vitest {
namespace {

bool is_script_path(std::string_view path) {
  static const Regex extension(R"(\.[cm]?[jt]sx?$)");
  return extension.search(path);
}

bool looks_like_alias(std::string_view specifier) {
  return specifier.starts_with("@/") || specifier.starts_with("src/") || specifier.starts_with('~') ||
         specifier.starts_with('#');
}

}  // namespace

bool is_relative_specifier(std::string_view specifier) { return specifier.starts_with('.'); }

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
  if (is_relative_specifier(specifier)) {
    const auto joined = (std::filesystem::path(importer).parent_path() / specifier).lexically_normal();
    return file_at(joined).value_or(joined.generic_string());
  }
  return aliased_file(specifier).value_or(specifier.starts_with("node:") ? specifier.substr(5) : specifier);
}

std::optional<std::string> ModuleGraph::aliased_file(const std::string& specifier) const {
  for (const auto& alias : settings_.aliases) {
    std::string path = specifier;
    if (!alias.specifier.replace_first(path, alias.path)) continue;
    if (auto file = file_at(std::filesystem::path(path).lexically_normal())) return file;
  }
  return std::nullopt;
}

std::optional<std::string> ModuleGraph::file_at(const std::filesystem::path& path) const {
  if (!settings_.read) return std::nullopt;
  if (path.has_extension() && settings_.read(path.generic_string())) return path.generic_string();
  // TypeScript's imports may name the compiled file.
  const auto stem = path.extension() == ".js" ? path.parent_path() / path.stem() : path;
  for (const auto& base : {stem, (path / "index").lexically_normal()}) {
    for (const char* extension : {".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs"}) {
      std::string candidate = base.generic_string().append(extension);
      if (settings_.read(candidate)) return candidate;
    }
  }
  return std::nullopt;
}

bool ModuleGraph::is_alias(const std::string& specifier) const {
  return !is_relative_specifier(specifier) && (looks_like_alias(specifier) || aliased_file(specifier));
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
    const bool is_followed = is_relative_specifier(found) || aliased_file(found);
    has_unknown_aliases_ = has_unknown_aliases_ || (!is_followed && looks_like_alias(found));
    const bool is_new = loaded_.insert(id).second;
    const bool runs = keyword.ends_with("Actual") ? path == path_ : is_new && !replaced_.contains(id);
    if (runs && is_followed && is_script_path(id) && id != path_) pending.push_back(id);
  }
  for (std::string_view rest = text; default_import.find_next(rest, &found);)
    default_imports_.insert(id_from(path, found));
  for (std::string_view rest = text; construction.find_next(rest, &found);) constructed_.insert(found);
}

ModuleGraph::Format ModuleGraph::format_of(const std::string& specifier) const {
  if (is_alias(specifier)) return Format::needs_transform;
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
  return default_imports_.contains(id_of(specifier)) || (has_unknown_aliases_ && !is_loaded(specifier));
}

std::string ModuleGraph::requirer_of(const std::string& specifier) const {
  const auto found = requirers_.find(id_of(specifier));
  return found != requirers_.end() ? found->second : "";
}

}  // namespace regreen::vitest
