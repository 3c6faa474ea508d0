#include "judge/old_tests.h"

#include <algorithm>

#include "judge/file_roles.h"
#include "judge/test_files.h"
#include "mutation/imported_files.h"

namespace regreen {
namespace {

bool may_be_mutated(const std::string& path) {
  return !path.empty() && !is_test_file(path) && !is_runner_setting(path);
}

}  // namespace

Result<std::unique_ptr<OldTests>> OldTests::record(TaskContext& task, const std::string& command,
                                                   const FileOverlay& overlay) {
  auto old = std::make_unique<OldTests>(task, command, overlay);
  old->report_ = TRY(old->session_.run(overlay, {.measures_coverage = true}));
  // A test may fail only while it is traced, as when it measures time.
  if (!old->report_.green()) {
    TestReport plain = TRY(old->session_.run(overlay));
    if (plain.tally().passed > old->report_.tally().passed) old->report_ = std::move(plain);
  }
  std::vector<TestGroup> groups(old->report_.runners.empty() ? 1 : 0);
  for (const auto& test : old->report_.tests) groups.push_back({&test});
  const auto mutate = [self = old.get()](MutantId id) {
    const Mutant& mutant = self->mutants_[id];
    return FileOverlay{{mutant.path, apply_edits(self->text_of(mutant.path), {mutant.edit})}};
  };
  old->runner_.emplace(old->session_, old->report_, std::move(groups), mutate, EditRunner::Effort::one_run);
  return old;
}

const LinesByFile* OldTests::lines_run_by(GroupId group) const {
  if (!report_.coverage || report_.tests.empty()) return nullptr;
  const auto found = report_.coverage->by_test.find(report_.tests[group].id);
  const auto is_source = [](const auto& file) { return may_be_mutated(file.first); };
  return found != report_.coverage->by_test.end() && std::ranges::any_of(found->second, is_source) ? &found->second
                                                                                                   : nullptr;
}

Result<std::vector<MutantId>> OldTests::mutants_for(const std::vector<GroupId>& groups, const Strings& test_files) {
  std::set<std::string> names(test_files.begin(), test_files.end()), paths;
  for (const GroupId group : report_.tests.empty() ? std::vector<GroupId>() : groups) {
    names.insert(report_.tests[group].file);
    if (const LinesByFile* lines = lines_run_by(group)) {
      for (const auto& [path, numbers] : *lines) paths.insert(path);
    }
  }
  std::vector<Source> tests;
  for (const auto& name : names) {
    if (Content text = name.empty() ? Content() : TRY(read_if_file(project_, name, overlay_)))
      tests.emplace_back(name, std::move(*text));
  }
  // An imported file may hold only constants, and so have no line that a test runs.
  const bool is_measured = std::ranges::all_of(groups, [&](GroupId group) { return lines_run_by(group) != nullptr; });
  const Strings reached =
      is_measured ? files_imported_by(tests, project_, overlay_) : TRY(files_reached_from(tests, project_, overlay_));
  paths.insert(reached.begin(), reached.end());
  if (!is_measured) paths.merge(names);

  std::vector<MutantId> ids;
  for (const auto& path : paths) {
    if (!may_be_mutated(path) || !project_.is_reached_without_links(path)) continue;
    if (!files_.contains(path)) TRY(add_file(path));
    for (MutantId id = files_.at(path).first; id < files_.at(path).end; ++id) ids.push_back(id);
  }
  return ids;
}

Result<> OldTests::add_file(const std::string& path) {
  File file{TRY(read_if_file(project_, path, overlay_)).value_or("")};
  file.first = mutants_.size();
  if (Source::is_small_enough(file.text)) append(mutants_, mutants_in(Source(path, file.text)));
  file.end = mutants_.size();
  files_[path] = std::move(file);
  return {};
}

}  // namespace regreen
