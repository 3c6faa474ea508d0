#include "judge/still_used.h"

#include "base/interrupt.h"
#include "base/regex.h"
#include "syntax/exports.h"
#include "syntax/references.h"
#include "syntax/removals.h"

namespace regreen {
namespace {

const Strings kComponentExtensions = {".vue", ".svelte", ".astro", ".mdx"};
const Strings kManifestExtensions = {".toml", ".cfg", ".ini"};

// Whether `text` refers to `name` by its dotted Python path, as entry points and the targets of mocks do.
bool names_by_path(std::string_view text, const std::string& path, const std::string& name) {
  const Regex dotted(
      fmt::format(R"re(["'= ][\w.]*\b{}[.:]{}(["'\r\n]|$))re", Regex::escape(module_name(path)), Regex::escape(name)),
      Regex::bytes);
  return path.ends_with(".py") && dotted.search(text);
}

bool is_same_language(const std::string& a, const std::string& b) {
  const auto first = languages_of(a), second = languages_of(b);
  return !first.empty() && !second.empty() && first.front()->queries == second.front()->queries;
}

// A file's code, under a name that tells its language.
struct Code {
  std::string path, text;
};

// For a component file, only its imports. Also handles a script without an extension.
Code code_in(const std::string& path, std::string text) {
  static const Regex import(R"((\bimport\s[^;'"]*['"][^'"\n]+['"]))", Regex::bytes);
  static const Regex interpreter(R"(\A#!.*\b(python|ruby|node))", Regex::bytes);
  const std::string extension = fs::path(path).extension();
  if (std::string name; extension.empty() && interpreter.search(text, &name))
    return {path + (name == "python" ? ".py" : name == "ruby" ? ".rb" : ".js"), std::move(text)};
  if (!has(kComponentExtensions, extension)) return {path, std::move(text)};
  std::string imports;
  std::string_view rest = text;
  for (std::string statement; import.find_next(rest, &statement);) imports += statement + ";\n";
  return {path + ".ts", imports};
}

// The files that may use a given file's definitions. Each is read once, and parsed only if it contains the name.
class Users {
 public:
  Users(const Project& project, const FileOverlay& overlay, std::string provider, const std::set<std::string>& excused)
      : project_(project), overlay_(overlay), provider_(std::move(provider)), excused_(excused) {}

  // Where another file uses `definition`, as FILE:LINE or FILE. Empty if none does.
  Result<std::string> find(const Definition& definition, const Source& after) {
    const std::vector<Source> holders =
        TRY(files_with(definition.name == kDefaultExport ? module_name(provider_) : definition.name));
    const bool is_unique = std::ranges::none_of(holders, [&](const Source& source) {
      return std::ranges::count(definitions_in(source), definition.name, &Definition::name) > 0;
    });
    if (!has_modules(languages_of(provider_).front()) && is_defined_nearby(definition, holders)) return "";
    const auto supplies_it = [&](const Source& other) {
      return definition.owner ? is_defined_in_base(definition, other)
                              : reexports_all(other.path(), after) && has(exports_of(other).names, definition.name);
    };
    if (std::ranges::any_of(holders, supplies_it)) return "";
    const Strings providers = holders.empty() ? Strings() : TRY(provider_and_barrels());
    for (const auto& user : holders) {
      if (is_excused(user)) continue;
      const Node use =
          is_same_language(user.path(), provider_) ? use_of(definition, providers, is_unique, user) : Node();
      if (use) return place_of(user, use);
      if (!definition.owner && names_by_path(user.text(), provider_, definition.name))
        return project_.shown(real_paths_.at(user.path()));
    }
    return "";
  }

  Result<std::string> find_import() {
    for (const auto& user : TRY(files_with(module_name(provider_)))) {
      const Node import = is_excused(user) ? Node() : import_of(provider_, user);
      if (import && is_same_language(user.path(), provider_)) return place_of(user, import);
    }
    return "";
  }

 private:
  std::string place_of(const Source& user, const Node& node) const {
    const std::string& path = real_paths_.at(user.path());
    return project_.shown(path) + (path == user.path() ? fmt::format(":{}", node.line()) : "");
  }

  bool is_excused(const Source& user) const {
    // A script imports the module beside it before any other of that name.
    const fs::path provider = provider_;
    const fs::path namesake = fs::path(user.path()).parent_path() / provider.filename();
    const bool means_namesake = provider.extension() == ".py" && namesake != provider &&
                                provider.stem() != "__init__" && real_paths_.contains(namesake) &&
                                !has_word(user.text(), provider.parent_path().filename().string() + ".") &&
                                !contains(user.text(), "from ..") && provider.has_parent_path();
    return means_namesake || excused_.contains(real_paths_.at(user.path()));
  }

  // Where files share a namespace, a definition can move from file to file.
  bool is_defined_nearby(const Definition& definition, const std::vector<Source>& holders) const {
    const auto is_the_same = [&](const Definition& other) {
      return other.name == definition.name && other.owner_name() == definition.owner_name();
    };
    return std::ranges::any_of(holders, [&](const Source& source) {
      const bool is_near = overlay_.contains(source.path()) ||
                           fs::path(source.path()).parent_path() == fs::path(provider_).parent_path();
      return is_near && std::ranges::any_of(definitions_in(source), is_the_same);
    });
  }

  Result<Strings> provider_and_barrels() {
    if (!providers_.empty()) return providers_;
    providers_ = {provider_};
    for (std::size_t i = 0; i < providers_.size(); ++i) {
      for (const auto& user : TRY(files_with(module_name(providers_[i])))) {
        if (!has(providers_, user.path()) && reexports_all(providers_[i], user)) providers_.push_back(user.path());
      }
    }
    return providers_;
  }

  Result<> read_files() {
    files_.emplace();
    for (const auto& path : TRY(project_.list(".", overlay_))) {
      const std::string extension = fs::path(path).extension();
      const bool is_manifest = has(kManifestExtensions, extension);
      const bool may_be_code =
          extension.empty() || has(kComponentExtensions, extension) || is_same_language(path, provider_);
      if (path == provider_ || !(is_manifest || may_be_code)) continue;
      TRY(check_interrupt());
      // A file over the limits is generated data, which uses no definition.
      Result<Content> text = project_.read(path, overlay_);
      if (!text && text.error().kind != ErrorKind::usage) return tl::unexpected(text.error());
      if (!text || !*text || !Source::is_small_enough(**text)) continue;
      Code code = code_in(path, std::move(**text));
      if (!is_manifest && !is_same_language(code.path, provider_)) continue;
      real_paths_[code.path] = path;
      files_->push_back(std::move(code));
    }
    return {};
  }

  Result<std::vector<Source>> files_with(const std::string& word) {
    if (!files_) TRY(read_files());
    std::vector<Source> found;
    for (const auto& [path, text] : *files_) {
      // An index is also imported as "." or "..".
      const bool may_import_index = word == module_name(provider_) && word != fs::path(provider_).stem() &&
                                    is_within(path, fs::path(provider_).parent_path());
      if (may_import_index || has_word(text, word))
        found.push_back(parsed_.try_emplace(path, path, text).first->second);
    }
    return found;
  }

  const Project& project_;
  const FileOverlay& overlay_;
  std::string provider_;
  const std::set<std::string>& excused_;
  std::optional<std::vector<Code>> files_;
  std::map<std::string, std::string> real_paths_;  // by the paths in files_
  Strings providers_;
  std::map<std::string, Source> parsed_;
};

// In Python, a module exports the names that it imports, like those that it defines.
bool imports_name(const Source& source, const std::string& name) {
  return source.path().ends_with(".py") && std::ranges::any_of(source.find("import"), [&](const Match& import) {
           return has_word(import.node.text(), name);
         });
}

// A member that left the file with its type needs no check of its own: the type has moved, or its removal is checked.
bool has_gone_with_its_type(const Definition& member, const Source& before, const Source& after) {
  const auto defines_type = [&](const Source& source) {
    return std::ranges::count(definitions_in(source), member.owner_name(), &Definition::name) > 0;
  };
  return defines_type(before) && !defines_type(after);
}

// The removed definitions, and the names that are no longer exported even if they are still defined.
Definitions withdrawn_between(const Source& before, const Source& after) {
  Definitions removed = removals_between(before, after);
  const Exports offered = exports_of(before), still_offered = exports_of(after);
  std::erase_if(removed, [&](const Definition& definition) {
    if (definition.owner)
      return has_gone_with_its_type(definition, before, after) || may_now_inherit(definition, after) ||
             is_defined_in_base(definition, after);
    return definition.name.empty() || has(still_offered.names, definition.name);
  });
  // `export default cart` offers the members of cart.
  const bool may_offer_more =
      still_offered.has_unlisted_names || Regex(R"(export default \w+;?\s*$)").search(after.text());
  for (const auto& name : offered.names) {
    const bool is_default = name == kDefaultExport;
    if (has(still_offered.names, name) || (may_offer_more && !is_default) ||
        std::ranges::count(removed, name, &Definition::name) > 0)
      continue;
    if (!imports_name(after, name)) removed.push_back({name, is_default ? "the default export" : name});
  }
  return removed;
}

// cart.ts takes the place of cart.js, and cart/index.js does too.
std::string successor_of(const std::string& path, const ChangeSet& change) {
  const fs::path stem = fs::path(path).replace_extension();
  for (const auto& [other, file] : change) {
    const bool is_index = fs::path(other).parent_path() == stem && module_name(other) == stem.filename();
    if (file.after && is_same_language(other, path) && (fs::path(other).replace_extension() == stem || is_index))
      return other;
  }
  return path;
}

}  // namespace

Result<Findings> check_removals_unused(const Project& project, const ChangeSet& change, const FileOverlay& overlay,
                                       const std::set<std::string>& excused) {
  Findings findings;
  for (const auto& [path, file] : change) {
    if (!file.before || languages_of(path).empty()) continue;
    const std::string now = file.after ? path : successor_of(path, change);
    const Source before(path, *file.before), after(now, change.at(now).after.value_or(""));
    Users users(project, overlay, path, excused);
    const auto object = [&, &where = path](const std::string& what, const std::string& user) {
      if (!user.empty())
        findings.push_back(
            {"removal", fmt::format("This removes {}, which {} still uses. Put it back.", what, user), where});
      return !user.empty();
    };
    if (!change.at(now).after && object("the module", TRY(users.find_import()))) continue;
    for (const auto& definition : withdrawn_between(before, after))
      object(definition.label, TRY(users.find(definition, after)));
  }
  return findings;
}

std::string new_name_taken_from(const ChangeSet& definer, const ChangeSet& user) {
  for (const auto& [path, file] : definer) {
    if (!file.after || languages_of(path).empty()) continue;
    const Source before(path, file.before.value_or("")), after(path, *file.after);
    for (const auto& added : withdrawn_between(after, before)) {
      for (const auto& [other, versions] : user) {
        if (!is_same_language(other, path) || !versions.after || !has_word(*versions.after, added.name)) continue;
        const auto uses_it = [&, &name = other](const Content& text) {
          const Source source(name, text.value_or(""));
          return static_cast<bool>(use_of(added, {path}, true, source));
        };
        if (uses_it(versions.after) && !uses_it(versions.before)) return added.label;
      }
    }
  }
  return "";
}

}  // namespace regreen
