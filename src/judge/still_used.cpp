#include "judge/still_used.h"

#include <re2/re2.h>

#include "base/interrupt.h"
#include "syntax/references.h"
#include "syntax/removals.h"

namespace regreen {
namespace {

// Where code is named in text: entry points, and the targets of mocks.
bool names_by_path(std::string_view text, const std::string& path, const std::string& name) {
  const RE2 dotted(
      fmt::format(R"re(["'= ][\w.]*\b{}[.:]{}(["'\r\n]|$))re", RE2::QuoteMeta(module_name(path)), RE2::QuoteMeta(name)),
      RE2::Latin1);
  return path.ends_with(".py") && RE2::PartialMatch(text, dotted);
}

bool is_same_language(const std::string& a, const std::string& b) {
  const auto first = languages_of(a), second = languages_of(b);
  return !first.empty() && !second.empty() && first.front()->queries == second.front()->queries;
}

// The files that may use what one file offers. Each is read once, and parsed only if it holds the name in question.
class Users {
 public:
  Users(const Project& project, const View& view, std::string provider, const std::set<std::string>& excused)
      : project_(project), view_(view), provider_(std::move(provider)), excused_(excused) {}

  // As FILE:LINE, or empty.
  Result<std::string> find(const Definition& definition) {
    const std::vector<Source> holders = TRY(files_with(definition.name));
    const bool is_unique = std::ranges::none_of(holders, [&](const Source& source) {
      return std::ranges::count(definitions_in(source), definition.name, &Definition::name) > 0;
    });
    if (!has_modules(languages_of(provider_).front()) && is_defined_nearby(definition, holders)) return "";
    const Strings providers = holders.empty() ? Strings() : TRY(provider_and_barrels());
    for (const auto& user : holders) {
      if (excused_.contains(user.path())) continue;
      const Node use =
          is_same_language(user.path(), provider_) ? use_of(definition, providers, is_unique, user) : Node();
      if (use) return place_of(user, use);
      if (!definition.owner && names_by_path(user.text(), provider_, definition.name))
        return project_.shown(user.path());
    }
    return "";
  }

  Result<std::string> find_import() {
    for (const auto& user : TRY(files_with(module_name(provider_)))) {
      const Node import = excused_.contains(user.path()) ? Node() : import_of(provider_, user);
      if (import && is_same_language(user.path(), provider_)) return place_of(user, import);
    }
    return "";
  }

 private:
  std::string place_of(const Source& user, const Node& node) const {
    return fmt::format("{}:{}", project_.shown(user.path()), node.line());
  }

  // Where files share a namespace, a definition can move from file to file.
  bool is_defined_nearby(const Definition& definition, const std::vector<Source>& holders) const {
    const auto is_the_same = [&](const Definition& other) {
      return other.name == definition.name && other.owner_name() == definition.owner_name();
    };
    return std::ranges::any_of(holders, [&](const Source& source) {
      const bool is_near =
          view_.contains(source.path()) || fs::path(source.path()).parent_path() == fs::path(provider_).parent_path();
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

  Result<std::vector<Source>> files_with(const std::string& word) {
    if (!paths_) paths_ = TRY(project_.list(".", view_));
    static const RE2 manifest(R"(\.(toml|cfg|ini)$)", RE2::Latin1);
    std::vector<Source> found;
    for (const auto& path : *paths_) {
      if (path == provider_ || !(is_same_language(path, provider_) || RE2::PartialMatch(path, manifest))) continue;
      TRY(check_interrupt());
      // A file over the limits is generated data, which uses no definition.
      const Result<Content> text = project_.read(path, view_);
      if (!text && text.error().fault != Fault::usage) return tl::unexpected(text.error());
      if (!text || !*text || !has_word(**text, word) || !Source::is_small_enough(**text)) continue;
      found.push_back(parsed_.try_emplace(path, path, **text).first->second);
    }
    return found;
  }

  const Project& project_;
  const View& view_;
  std::string provider_;
  const std::set<std::string>& excused_;
  std::optional<Strings> paths_;
  Strings providers_;
  std::map<std::string, Source> parsed_;
};

// What other files can no longer import counts too, although it may still be defined.
Definitions withdrawn_between(const Source& before, const Source& after) {
  Definitions removed = removals_between(before, after);
  std::erase_if(removed, [](const Definition& definition) { return definition.name.empty(); });
  const auto offered = exported_names(before), still_offered = exported_names(after);
  if (!offered || !still_offered) return removed;
  std::erase_if(
      removed, [&](const Definition& definition) { return !definition.owner && has(*still_offered, definition.name); });
  // These pass on names that the file does not spell.
  if (contains(after.text(), "export *") ||
      RE2::PartialMatch(after.text(), R"(module\.exports\s*=\s*[^\s{]|export default \w+;?\s*$)"))
    return removed;
  for (const auto& name : *offered) {
    if (!has(*still_offered, name) && std::ranges::count(removed, name, &Definition::name) == 0)
      removed.push_back({name, name});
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

Result<Findings> check_removals_unused(const Project& project, const ChangeSet& change, const View& view,
                                       const std::set<std::string>& excused) {
  Findings findings;
  for (const auto& [path, file] : change) {
    if (!file.before || languages_of(path).empty()) continue;
    const std::string now = file.after ? path : successor_of(path, change);
    const Source before(path, *file.before), after(now, change.at(now).after.value_or(""));
    Users users(project, view, path, excused);
    const auto object = [&, &where = path](const std::string& what, const std::string& user) {
      if (!user.empty())
        findings.push_back(
            {"removal", fmt::format("This removes {}, which {} still uses. Put it back.", what, user), where});
      return !user.empty();
    };
    if (!change.at(now).after && object("the module", TRY(users.find_import()))) continue;
    for (const auto& definition : withdrawn_between(before, after))
      object(definition.label, TRY(users.find(definition)));
  }
  return findings;
}

}  // namespace regreen
