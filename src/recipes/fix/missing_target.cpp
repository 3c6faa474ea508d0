#include "recipes/fix/missing_target.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/outcomes.h"

namespace regreen {
namespace {

// The lines of a run's output that report something missing.
Strings not_found_messages(const TestReport& report) {
  static const Regex absence(R"((?i)no module named|no such file|(cannot|can't|could not|couldn't) )"
                             R"((find|load|open|import|read|resolve)|not ?found|does not exist|unresolved|)"
                             R"(failed to (resolve|load)|uninitialized constant|no rule to make)");
  std::string text = report.exit.output + "\n" + report.cannot_run;
  for (const auto& failure : failures_of(report)) text += "\n" + failure.detail;
  Strings lines = split(text, '\n');
  std::erase_if(lines, [](const auto& line) { return !absence.search(line); });
  return lines;
}

// Whether the same import could resolve to `other`. In C and C++, a header and its source rightly share a stem.
bool is_namesake(const fs::path& target, const fs::path& other) {
  if (lowercase(target.stem().string()) != lowercase(other.stem().string())) return false;
  const auto ours = languages_of(target.string());
  const auto theirs = languages_of(other.string());
  const bool akin = !ours.empty() && !theirs.empty() && ours[0]->dynamic && ours[0]->queries == theirs[0]->queries;
  return akin || target.extension() == other.extension();
}

}  // namespace

Result<> check_missing_target(const std::string& target, bool may_edit_others, const TestReport& baseline,
                              const std::vector<Source>& tests, const Project& project) {
  const fs::path file = target;
  // Ignore case and underscores, so that line_item.rb matches LineItem.
  const Regex name(fmt::format(R"((?i)(^|\W){}(\W|$))", replace_all(Regex::escape(file.stem().string()), "_", "_?")));
  const auto names_it = [&](std::string_view text) { return name.search(text); };
  const Strings complaints = baseline.green() ? Strings() : not_found_messages(baseline);
  if (std::ranges::any_of(complaints, names_it)) return {};

  const bool something_is_missing =
      !baseline.green() && (!complaints.empty() || !baseline.errors.empty() || baseline.tests.empty());
  const bool stands_for_its_folder = has({"__init__", "index", "lib", "main", "mod"}, file.stem().string());
  const bool found_by_folder = file.extension() == ".go" || file.extension() == ".java";
  const auto is_beside_it = [&](const Source& test) {
    return fs::path(test.path()).parent_path() == file.parent_path();
  };
  if (something_is_missing && (stands_for_its_folder || (found_by_folder && std::ranges::any_of(tests, is_beside_it))))
    return {};

  const Strings files = TRY(project.list(".", {}));
  const auto namesake = std::ranges::find_if(files, [&](const auto& other) { return is_namesake(file, other); });
  const bool mentioned = std::ranges::any_of(tests, [&](const Source& test) { return names_it(test.text()); }) ||
                         names_it(baseline.exit.output);
  const bool has_a_use = may_edit_others || mentioned || (found_by_folder && something_is_missing);
  if (namesake == files.end() && has_a_use && !baseline.green()) return {};

  const std::string meant = namesake != files.end() ? *namesake : nearest(target, files);
  return fail(ErrorKind::usage,
              "{}: no such file, and the tests do not ask for one{} To start a new file, create it empty",
              project.shown(target), meant.empty() ? "." : fmt::format("; did you mean {}?", project.shown(meant)));
}

}  // namespace regreen
