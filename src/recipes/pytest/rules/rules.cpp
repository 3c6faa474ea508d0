#include <array>

#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

constexpr int kMaxRounds = 40;

struct Rule {
  Edits (*edits)(const RuleInput&);
  bool works_in_test_case = false;
  bool is_repeated = true;
};

// The rules that ask whether a class is a TestCase come before the one that removes that base.
constexpr std::array kRules = {
    Rule{rename_mixins, true, false},
    Rule{subclass_patched_test_case},
    Rule{inline_aliases, true},
    Rule{convert_lambdas, true},
    Rule{convert_captured_values, true},
    Rule{convert_contexts, true},
    Rule{convert_assertions, true},
    Rule{parametrize_loops},
    Rule{convert_subtests},
    Rule{convert_skips_and_failures, true},
    Rule{remove_settings},
    Rule{remove_method_names},
    Rule{convert_constructors},
    Rule{remove_empty_hook_calls},
    Rule{convert_instance_members, false, false},
    Rule{convert_hooks, false, false},
    Rule{convert_load_tests},
    Rule{remove_runners},
    Rule{convert_main},
    Rule{rename_classes, false, false},
    Rule{remove_test_case_bases},
    Rule{add_needs, true, false},
    Rule{remove_unused_imports, true},  // an import of an alias is known as such only while the alias is there
    Rule{remove_unused_aliases, true},
    Rule{remove_unused_imports, true},
};

}  // namespace

ModuleTexts converted(const Strings& paths, const ReadModule& read, const Strategy& strategy) {
  ModuleTexts texts;
  for (const auto& path : paths) {
    if (auto text = read(path)) texts[path] = std::move(*text);
  }
  const ReadModule current = [&](const std::string& path) {
    return texts.contains(path) ? std::optional(texts.at(path)) : read(path);
  };
  std::map<std::string, Needs> needs;
  auto suite = std::make_unique<Suite>(paths, current);
  for (const Rule& rule : kRules) {
    if (strategy.keeps_test_case && !rule.works_in_test_case) continue;
    for (int round = 0; round < (rule.is_repeated ? kMaxRounds : 1); ++round) {
      ModuleTexts next = texts;
      const std::vector<const Module*> modules = suite->modules(paths);
      for (const Module* module : modules) {
        const std::string& path = module->path();
        next[path] = apply_edits(module->text(), rule.edits({*suite, *module, modules, strategy, needs[path]}));
      }
      if (next == texts) break;
      texts = std::move(next);
      suite = std::make_unique<Suite>(paths, current, std::move(suite));
    }
  }
  return texts;
}

}  // namespace regreen::pytest
