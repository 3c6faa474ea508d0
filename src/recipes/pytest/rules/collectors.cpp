// A file that collects the suites of other files would fail once those are gone. So it loads the modules themselves,
// which works before and after they move, and is among the commands that the user is asked to change.

#include "recipes/pytest/rules/rule.h"
#include "syntax/references.h"

namespace regreen::pytest {
namespace {

// The module whose own suite the dotted name stands for, or null.
const Module* home_of_suite(Suite& suite, const Module& collector, const std::string& dotted) {
  const std::size_t dot = dotted.rfind('.');
  if (dot == std::string::npos || !contains(lowercase(dotted.substr(dot)), "suite")) return nullptr;
  const Module* home = suite.imported_module(collector, dotted.substr(0, dot));
  return home != nullptr && is_own_suite(*home, dotted.substr(dot + 1)) ? home : nullptr;
}

// The edits are the same for each task that shares the file. Nothing if it takes no suite from `paths`.
Edits modules_in_place_of_suites(Suite& suite, const Module& collector, const Strings& paths) {
  Edits edits;
  bool is_affected = false;
  const auto add = [&](const std::string& dotted, Edit edit) {
    const Module* home = home_of_suite(suite, collector, dotted);
    if (home == nullptr) return;
    is_affected |= has(paths, home->path());
    edits.push_back(std::move(edit));
  };
  if (contains(collector.text(), "loadTestsFromName")) {
    for (const Node& name : collector.all("string_content"))
      add(std::string(name.text()), {name.span(), std::string(name.text().substr(0, name.text().rfind('.')))});
  }
  if (collector.imports().contains("unittest")) {
    for (const Node& name : collector.all("attribute")) {
      const Node use = name.parent().field("function") == name ? name.parent() : name;
      if (use.parent().kind() == "attribute" || !use.field("arguments").named_children().empty()) continue;
      add(collector.full_name(name),
          {use.span(), fmt::format("unittest.defaultTestLoader.loadTestsFromModule({})", name.field("object").text())});
    }
  }
  return is_affected ? edits : Edits();
}

}  // namespace

ModuleTexts converted_collectors(const Strings& paths, const Strings& candidates, const ReadModule& read) {
  Suite suite({}, read);
  ModuleTexts texts;
  for (const auto& path : candidates) {
    const std::string text = path.ends_with(".py") && !has(paths, path) ? read(path).value_or("") : "";
    const auto is_named = [&](const std::string& moving) { return contains(text, module_name(moving) + "."); };
    const bool may_collect = contains(text, "unittest") && std::ranges::any_of(paths, is_named);
    const Module* collector = may_collect ? suite.module(path) : nullptr;
    if (collector == nullptr) continue;
    if (const Edits edits = modules_in_place_of_suites(suite, *collector, paths); !edits.empty())
      texts[path] = apply_edits(text, edits);
  }
  return texts;
}

}  // namespace regreen::pytest
