#include "recipes/vitest/rules/rules.h"

#include <filesystem>

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

// Where two rules wrap the same expression, the earlier one's code is outside.
void apply_rules(JestFile& file) {
  if (!file.source().root()) return;
  for (const auto rule : {rewrite_test_globals, rewrite_done_callbacks, drop_hook_results, hoist_mock_variables,
                          rewrite_mock_factories, add_root_mocks, rewrite_namespace_writes, rewrite_mocked_constructors,
                          rewrite_mock_resets, rewrite_module_loading, import_copied_files, rewrite_jest_object,
                          rewrite_matchers, rewrite_environment_comment, rewrite_imports})
    rule(file);
}

std::vector<Obstacle> sorted_by_line(std::vector<Obstacle> obstacles) {
  std::ranges::stable_sort(obstacles, {}, &Obstacle::line);
  return obstacles;
}

}  // namespace

Rewritten rewrite_file(const std::string& path, const std::string& text, const JestSettings& settings) {
  JestFile file(path, text, settings);
  apply_rules(file);
  return {file.edited_text(), sorted_by_line(file.obstacles())};
}

std::string copy_for_vitest(const std::string& path) {
  std::filesystem::path copy = path;
  return copy.replace_extension(".vitest" + copy.extension().string());
}

std::vector<Obstacle> jest_uses_in(const std::string& path, const std::string& text, const JestSettings& settings) {
  JestFile file(path, text, settings);
  apply_rules(file);
  std::vector<Obstacle> uses = file.obstacles();
  append(uses, file.uses());
  return sorted_by_line(std::move(uses));
}

}  // namespace regreen::vitest
