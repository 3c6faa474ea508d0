#include "recipes/pytest/rules/suite.h"

#include <fmt/core.h>

#include "base/files.h"

namespace regreen::pytest {
namespace {

constexpr int kMaxReexports = 6;

std::map<std::string, Node, std::less<>> members_of(const Node& definition) {
  std::map<std::string, Node, std::less<>> members;
  definition.field("body").walk([&](const Node& node) {
    if (node.kind() == "function_definition") members.insert_or_assign(std::string(node.field("name").text()), node);
    if (node.kind() == "assignment") members.insert_or_assign(std::string(node.field("left").text()), node);
    return !is_one_of(node.kind(), {"function_definition", "class_definition"});
  });
  return members;
}

}  // namespace

bool Class::is_test_case() const {
  return std::ranges::any_of(lookup_order, [](const Class* base) { return base->module == nullptr; });
}

bool Class::has_tests() const {
  return std::ranges::any_of(lookup_order, [](const Class* base) {
    const auto is_test = [](const auto& member) { return member.first.starts_with("test"); };
    return std::ranges::any_of(base->members, is_test);
  });
}

Suite::Suite(const Strings& paths, ReadModule read, std::unique_ptr<Suite> earlier) : read_(std::move(read)) {
  if (earlier) modules_ = std::move(earlier->modules_);
  std::erase_if(modules_, [&](const auto& entry) {
    return has(paths, entry.first) && (!entry.second || read_(entry.first) != entry.second->text());
  });
  test_case_.lookup_order = {&test_case_};
  for (const Module* found : modules(paths)) classes_in(*found);
}

const Module* Suite::module(const std::string& path) {
  const auto [entry, is_new] = modules_.try_emplace(path);
  auto text = is_new ? read_(path) : std::nullopt;
  std::optional<Module>& found = entry->second;
  if (text && Source::is_small_enough(*text)) follow_reexports(found.emplace(path, std::move(*text)));
  return found ? &*found : nullptr;
}

void Suite::follow_reexports(Module& module) {
  for (const auto& [name, dotted] : module.imports()) {
    const std::size_t start = dotted.rfind('.') + 1;
    const std::string last = dotted.substr(start);
    // Classes are followed by imported_class(), which also sees what a module has added to TestCase.
    if (!is_name_from_unittest(last) || last == "TestCase") continue;
    const Module* home = imported_module(module, dotted.substr(0, start));
    std::string meaning = home != nullptr ? home->meaning_of(last) : "";
    if (meaning.starts_with("unittest")) module.set_meaning(name, std::move(meaning));
  }
}

std::vector<const Module*> Suite::modules(const Strings& paths) {
  std::vector<const Module*> all;
  for (const auto& path : paths) {
    if (const Module* found = module(path)) all.push_back(found);
  }
  return all;
}

Classes Suite::classes_in(const Module& module) {
  Classes found;
  for (const Node& definition : module.all("class_definition")) found.push_back(class_of(module, definition));
  return found;
}

const Module* Suite::imported_module(const Module& from, const std::string& dotted) {
  if (dotted.empty()) return nullptr;
  const std::size_t dots = std::min(dotted.find_first_not_of('.'), dotted.size());
  const std::string below = join(split(dotted.substr(dots), '.'), "/");
  fs::path folder = fs::path(from.path()).parent_path();
  for (std::size_t up = 1; up < dots; ++up) folder = folder.parent_path();
  std::vector<fs::path> roots = {folder};
  // Which folders are on sys.path is not known, so the nearest one that has the module is taken.
  while (dots == 0 && !roots.back().empty()) roots.push_back(roots.back().parent_path());
  if (dots == 0) roots.emplace_back("src");
  for (const auto& root : roots) {
    const Module* found = module((root / below / "__init__.py").string());
    if (found == nullptr && !below.empty()) found = module(fmt::format("{}.py", (root / below).string()));
    if (found != nullptr) return found;
  }
  return nullptr;
}

const Class* Suite::imported_class(const Module& from, const std::string& dotted, int depth) {
  if (is_one_of(dotted, {"unittest.TestCase", "unittest.case.TestCase", "unittest2.TestCase"})) return &test_case_;
  const std::size_t dot = dotted.rfind('.');
  if (dot == std::string::npos || depth > kMaxReexports) return nullptr;
  const Module* home = imported_module(from, dotted.substr(0, dot + 1));
  return home != nullptr ? class_in(*home, dotted.substr(dot + 1), depth + 1) : nullptr;
}

const Class* Suite::class_in(const Module& module, const std::string& name, int depth) {
  for (const Node& definition : module.all("class_definition")) {
    if (definition.field("name").text() == name && !enclosing(definition, "block")) return class_of(module, definition);
  }
  if (const std::string dotted = module.meaning_of(name); !dotted.empty()) return imported_class(module, dotted, depth);
  for (const auto& prefix : module.star_imports()) {
    if (const Class* found = imported_class(module, prefix + name, depth)) return found;
  }
  return nullptr;
}

const Class* Suite::class_named(const Module& module, const Node& name) {
  if (name.kind() == "subscript") return class_named(module, name.field("value"));
  const std::string full = module.full_name(name);
  const Class* imported = full.empty() ? nullptr : imported_class(module, full);
  if (name.kind() == "attribute" && !full.empty()) return imported;
  // The latest definition before this place. It may be nested, as in `Bases.Common`.
  const std::string_view last = name.kind() == "attribute" ? name.field("attribute").text() : name.text();
  Node latest;
  for (const Node& definition : module.all("class_definition")) {
    if (definition.field("name").text() != last || definition.span().end > name.span().begin) continue;
    const Node scope = enclosing(definition, "function_definition");
    if (!scope || scope.holds(name)) latest = definition;
  }
  if (latest) return class_of(module, latest);
  for (const auto& prefix : module.star_imports()) {
    if (imported == nullptr) imported = imported_class(module, fmt::format("{}{}", prefix, last));
  }
  return imported;
}

const Class* Suite::class_of(const Module& module, const Node& definition) {
  const std::pair place(&module, definition.span().begin);
  if (const auto found = by_place_.find(place); found != by_place_.end()) return found->second;
  Class& made = classes_.emplace_back(
      Class{&module, definition, std::string(definition.field("name").text()), members_of(definition)});
  by_place_[place] = &made;
  Classes order = {&made};
  for (const Node& name : definition.field("superclasses").named_children()) {
    if (name.kind() == "keyword_argument" || name.text() == "object") continue;
    const Class* base = class_named(module, name);
    if (base == nullptr) made.unknown_bases.push_back(name);
    // A base that several classes share comes after all of them, as in Python's own order.
    for (const Class* inherited : base != nullptr ? base->lookup_order : Classes()) {
      std::erase(order, inherited);
      order.push_back(inherited);
    }
  }
  made.lookup_order = std::move(order);
  return &made;
}

const Class* Suite::class_around(const Module& module, const Node& node) {
  // `self` belongs to the innermost method that has a parameter of that name.
  for (Node method = enclosing(node, "function_definition"); method;
       method = enclosing(method, "function_definition")) {
    const Node owner = with_decorators(method).parent().parent();
    const std::string_view parameters = method.field("parameters").text();
    if (owner.kind() == "class_definition" && (has_word(parameters, "self") || has_word(parameters, "cls")))
      return class_of(module, owner);
  }
  return nullptr;
}

Classes Suite::heirs_of(const Class& base) const {
  Classes heirs;
  for (const Class& other : classes_) {
    if (std::ranges::count(other.lookup_order, &base) > 0) heirs.push_back(&other);
  }
  return heirs;
}

bool Suite::serves_tests(const Class& base) const {
  return std::ranges::any_of(heirs_of(base),
                             [](const Class* heir) { return heir->is_test_case() || heir->is_collected(); });
}

bool Suite::is_mixin_named_as_test(const Class& base) const {
  return base.is_collected() && !base.is_test_case() && std::ranges::any_of(heirs_of(base), &Class::is_test_case);
}

bool Suite::has_override_of(std::string_view member) const {
  return std::ranges::any_of(classes_, [&](const Class& owner) { return owner.members.contains(member); });
}

bool Suite::defines(const Class& base, std::string_view member) const {
  return std::ranges::any_of(heirs_of(base), [&](const Class* heir) {
    return std::ranges::any_of(heir->lookup_order, [&](const Class* owner) { return owner->members.contains(member); });
  });
}

}  // namespace regreen::pytest
