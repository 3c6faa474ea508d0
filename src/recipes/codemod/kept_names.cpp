#include "recipes/codemod/kept_names.h"

#include <fmt/core.h>

#include "recipes/codemod/multiset.h"

namespace regreen::codemod {
namespace {

using Damages = std::vector<NameDamage>;

Edit insertion_at(std::size_t offset, std::string text) { return {{offset, offset}, std::move(text)}; }

bool has_fewer(const Strings& before, const Strings& after, const std::string& name) {
  return std::ranges::count(after, name) < std::ranges::count(before, name);
}

Strings key_names(const Outline::Keys& keys) {
  Strings names;
  for (const auto& key : keys) names.push_back(key.name);
  return names;
}

// An example that changes other keys, or a member of this name, says nothing about a key that is named after an import.
bool example_changes_key(const Sample& example, const Outline::Key& key) {
  const Outline& from = example.outline;
  const Outline& to = example.expected_outline;
  // A default export often holds the module's other exports, as React's does.
  if (!key.module.empty() && std::ranges::count(from.bindings, key.module, &Outline::Binding::module) > 0) return true;
  const Strings lost = without(from.properties, to.properties);
  return has(lost, key.name) || (!key.is_imported && (!lost.empty() || has_fewer(from.members, to.members, key.name)));
}

// Whether `after` can be `before` with some keys renamed.
bool has_renamed_keys(const Outline::Keys& before, const Outline::Keys& after, const Strings& lost,
                      const Strings& gained) {
  return key_names(before) != key_names(after) &&
         std::ranges::equal(before, after, [&](const Outline::Key& old, const Outline::Key& key) {
           return old.name == key.name || (has(lost, old.name) && has(gained, key.name));
         });
}

void find_changed_keys(const Outline& before, const Outline& after, const Sample& example, Damages& damages) {
  const Strings lost = without(before.properties, after.properties);
  const Strings gained = without(after.properties, before.properties);
  if (lost.empty() || gained.empty()) return;
  // While no object is added or removed, each is paired with the one in its place.
  const bool pairs_by_place = before.objects.size() == after.objects.size();
  const auto olds = pairs_by_place ? before.objects : without(before.objects, after.objects, key_names);
  const auto news = pairs_by_place ? after.objects : without(after.objects, before.objects, key_names);
  for (std::size_t place = 0; place < olds.size(); ++place) {
    const Outline::Keys& old = olds[place];
    const auto is_renamed = [&](const Outline::Keys& keys) { return has_renamed_keys(old, keys, lost, gained); };
    const bool is_in_place = pairs_by_place && is_renamed(news[place]);
    if (pairs_by_place && key_names(old) == key_names(news[place])) continue;
    const auto found =
        is_in_place ? news.begin() + static_cast<std::ptrdiff_t>(place) : std::ranges::find_if(news, is_renamed);
    for (std::size_t i = 0; found != news.end() && i < old.size(); ++i) {
      const Outline::Key& key = (*found)[i];
      const std::string& name = old[i].name;
      if (!old[i].is_shorthand || key.name == name || example_changes_key(example, old[i])) continue;
      // If `object.name` was renamed too, the old key would no longer match it.
      const bool is_safe = key.is_shorthand && !has_fewer(before.members, after.members, name) &&
                           (is_in_place || std::ranges::count_if(news, is_renamed) == 1);
      damages.push_back({fmt::format("turns the key of `{{ {} }}` into `{}`", name, key.name),
                         is_safe ? std::optional(insertion_at(key.start, name + ": ")) : std::nullopt});
    }
  }
}

void find_lost_exports(const Outline& before, const Outline& after, const Sample& example, Damages& damages) {
  const auto exports = [](const Outline& outline, const std::string& name) {
    return std::ranges::count(outline.exports, name, &Outline::Export::name) > 0;
  };
  const auto missing_from = [&](const Outline& outline, std::vector<Outline::Export> all) {
    std::erase_if(all, [&](const Outline::Export& item) { return exports(outline, item.name); });
    return all;
  };
  if (!missing_from(example.expected_outline, example.outline.exports).empty()) return;
  const auto lost = missing_from(after, before.exports);
  const auto gained = missing_from(before, after.exports);
  for (std::size_t i = 0; i < before.exports.size(); ++i) {
    const std::string& name = before.exports[i].name;
    if (exports(after, name)) continue;
    // Of several new names, only its place says which one stands for this.
    const bool is_alone = lost.size() == 1 && gained.size() == 1;
    const bool keeps_places = before.exports.size() == after.exports.size();
    const Outline::Export* fresh = is_alone ? &gained.front() : keeps_places ? &after.exports[i] : nullptr;
    const bool is_safe = fresh != nullptr && fresh->is_shorthand && !exports(before, fresh->name);
    damages.push_back({fmt::format("no longer exports `{}`", name),
                       is_safe ? std::optional(insertion_at(fresh->end, " as " + name)) : std::nullopt});
  }
}

// Pairs each import of `after` that has changed its kind with the import of `before` that it was.
std::vector<std::pair<Outline::Import, Outline::Import>> imports_of_another_kind(const Outline& before,
                                                                                 const Outline& after) {
  const auto name = &Outline::Import::name;
  const auto gone = without(before.imports, after.imports, name);
  const auto is_type = [](const Outline::Import& item) { return !item.kind.empty(); };
  const auto gone_type = std::ranges::find_if(gone, is_type);
  std::vector<std::pair<Outline::Import, Outline::Import>> pairs;
  for (const auto& item : after.imports) {
    const auto old = std::ranges::find(before.imports, item.name, name);
    if (old != before.imports.end()) {
      if (is_type(*old) ? !is_type(item) : is_type(item) && item.is_used_as_value) pairs.emplace_back(*old, item);
      continue;
    }
    // It has a new name. If a value went too, it may be that one, which the file used only as a type.
    const bool was_type = gone_type != gone.end() && std::ranges::none_of(gone, [&](const Outline::Import& other) {
                            return !is_type(other) && !other.is_used_as_value;
                          });
    if (was_type && !is_type(item) && !item.is_used_as_value) pairs.emplace_back(*gone_type, item);
  }
  return pairs;
}

void find_changed_kinds(const Outline& before, const Outline& after, const Sample& example, Damages& damages) {
  if (!imports_of_another_kind(example.outline, example.expected_outline).empty()) return;
  const auto pairs = imports_of_another_kind(before, after);
  for (const auto& pair : pairs) {
    const Outline::Import& old = pair.first;
    const Outline::Import& item = pair.second;
    const auto is_beside = [&](const Outline::Import& other) { return other.keyword_end == item.keyword_end; };
    const auto is_like = [&](const auto& other) { return is_beside(other.second) && other.first.kind == old.kind; };
    const bool fits_statement =
        std::ranges::count_if(pairs, is_like) == std::ranges::count_if(after.imports, is_beside);
    const bool marks_statement = fits_statement && !(old.is_marked_alone && item.is_in_braces);
    NameDamage damage{
        fmt::format(fmt::runtime(old.kind.empty() ? "imports only the type of `{}`, which is used as a value"
                                                  : "imports the type `{}` as a value"),
                    item.name.substr(item.name.find(' ') + 1))};
    if (!old.kind.empty() && !item.is_used_as_value) {
      if (marks_statement)
        damage.repair = insertion_at(item.keyword_end, " " + old.kind);
      else if (item.is_in_braces)
        damage.repair = insertion_at(item.start, old.kind + " ");
    }
    const auto has_same_repair = [&](const NameDamage& other) {
      return other.repair && damage.repair && other.repair->span == damage.repair->span;
    };
    if (std::ranges::none_of(damages, has_same_repair)) damages.push_back(std::move(damage));
  }
}

}  // namespace

std::vector<NameDamage> name_damage(const Outline& before, const Outline& after, const Sample& example) {
  Damages damages;
  find_changed_keys(before, after, example, damages);
  find_lost_exports(before, after, example, damages);
  find_changed_kinds(before, after, example, damages);
  return damages;
}

}  // namespace regreen::codemod
