#include "rules/rule_case.h"

#include <cstdlib>

namespace regreen {
namespace {

fs::path cases_folder(const std::string& recipe) { return source_folder() / "tests/rules" / recipe; }

bool update_mode_is(std::string_view mode) {
  const char* value = std::getenv("REGREEN_UPDATE");
  return value != nullptr && value == mode;
}

FileTexts files_under(const fs::path& folder, const std::string& prefix) {
  FileTexts files;
  if (!is_folder(folder)) return files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[prefix + entry.path().lexically_relative(folder).string()] = must(read_file(entry.path()));
  }
  return files;
}

// Puts each item of a top-level list on its own line, so that a diff shows which items changed.
std::string recording_text(const Json& recording) {
  Strings fields;
  for (const auto& [key, value] : recording.items()) {
    Strings items;
    for (const auto& item : value.is_array() ? value : Json::array()) items.push_back("    " + to_text(item));
    fields.push_back(
        fmt::format("  \"{}\": {}", key, items.empty() ? to_text(value) : "[\n" + join(items, ",\n") + "\n  ]"));
  }
  return "{\n" + join(fields, ",\n") + "\n}\n";
}

}  // namespace

RuleCase::RuleCase(const std::string& recipe, const std::string& name) : folder_(cases_folder(recipe) / name) {}

Strings RuleCase::names(const std::string& recipe) {
  Strings names;
  for (const auto& entry : fs::directory_iterator(cases_folder(recipe))) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

FileTexts RuleCase::before(const std::string& prefix) const { return files_under(folder_ / "before", prefix); }

FileTexts RuleCase::after(const std::string& prefix) const {
  FileTexts files = files_under(folder_ / "after", prefix);
  files.merge(before(prefix));
  return files;
}

std::string RuleCase::target(const std::string& prefix) const {
  for (const auto& [path, text] : before(prefix)) {
    if (fs::path(path).stem().extension() == ".test" || path.ends_with("_spec.rb")) return path;
  }
  throw std::runtime_error(fmt::format("{} has no test file under before/", folder_.string()));
}

Json RuleCase::recording() const { return Json::parse(must(read_file(folder_ / "recording.json"))); }

Json RuleCase::options() const { return Json::parse(must(read_if_present(folder_ / "options.json")).value_or("{}")); }

void RuleCase::expect_result(const std::string& prefix, const FileTexts& changed, const Strings& reasons) const {
  const std::string reasons_text = reasons.empty() ? "" : join(reasons, "\n") + "\n";
  if (update_mode_is("1")) {
    remove_tree(folder_ / "after");
    remove_tree(folder_ / "reasons.txt");
    for (const auto& [path, text] : changed) must(write_file(folder_ / "after" / path.substr(prefix.size()), text));
    if (!reasons.empty()) must(write_file(folder_ / "reasons.txt", reasons_text));
  }
  SCOPED_TRACE("If the change is intended, run this test with REGREEN_UPDATE=1.");
  FileTexts expected = files_under(folder_ / "after", prefix);
  EXPECT_FALSE(changed.empty() && reasons.empty()) << "The rules changed nothing, and gave no reason.";
  for (const auto& [path, text] : changed) {
    EXPECT_EQ(text, expected[path]) << path;
    expected.erase(path);
  }
  for (const auto& [path, text] : expected) ADD_FAILURE() << "The rules did not change " << path;
  EXPECT_EQ(reasons_text, must(read_if_present(folder_ / "reasons.txt")).value_or(""));
}

void RuleCase::expect_recording(const Json& recording) const {
  if (is_updating_recordings()) must(write_file(folder_ / "recording.json", recording_text(recording)));
  EXPECT_EQ(recording_text(recording), recording_text(this->recording()))
      << "If the change is intended, run this test with REGREEN_UPDATE=recordings.";
}

bool is_updating_recordings() { return update_mode_is("recordings"); }

void remove_empty_fields(Json& value) {
  for (auto item = value.begin(); value.is_structured() && item != value.end();) {
    // An empty attribute, such as `disabled`, differs from a missing attribute.
    if (value.is_array() || item.key() != "attributes") remove_empty_fields(*item);
    const bool is_empty = item->empty() || *item == "" || *item == false;
    item = value.is_object() && is_empty ? value.erase(item) : std::next(item);
  }
}

}  // namespace regreen
