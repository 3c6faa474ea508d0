#include "frontends/eval/add_case.h"

#include "app/history.h"
#include "app/stored_request.h"
#include "base/printable.h"
#include "engine/checkpoint.h"
#include "frontends/eval/trial_request.h"
#include "report/console.h"

namespace regreen::eval {
namespace {

// The earlier contents of the files that `run` and all later runs have changed.
Result<FileOverlay> files_before(Journal& journal, const std::string& run) {
  FileOverlay overlay;
  for (const auto& later : TRY(journal.runs())) {
    for (const auto& landing : TRY(journal.landings(later))) {
      for (const auto& [path, file] : landing.change) overlay[path] = file.before;
    }
    if (later == run) break;
  }
  return overlay;
}

// The run's request for `target` alone, with no absolute path into the project.
Strings case_arguments(app::Request request, const std::string& target, const Project& project,
                       const std::string& folder) {
  request.options =
      app::without(std::move(request.options), app::concat({kChosenByEvaluation, {&app::Options::protocol}}));
  if (request.has_task_per_file()) request.paths = {target};
  Strings words = app::encode_request(request);
  const fs::path to_root = project.root.lexically_relative(project.root / folder);
  for (auto& word : words) word = replace_all(word, (project.root / "").string(), (to_root / "").string());
  return words;
}

}  // namespace

Result<fs::path> add_case(const Project& project, const fs::path& suite, const std::string& run_id,
                          std::string target) {
  const auto journal = TRY(app::existing_journal(project));
  const std::string run = TRY(app::run_named(*journal, run_id));
  const RunStarted started = TRY(resumption_of(*journal, run, false)).started;
  const Result<app::Request> request = app::decode_request(started.arguments);
  if (!request || !request->proposes_changes())
    return fail(ErrorKind::usage, "run {} set out to change nothing, so it makes no case", run);
  if (target.empty() && started.targets.size() == 1) target = started.targets.front();
  if (!has(started.targets, target))
    return fail(ErrorKind::usage, "name one task of run {} with --task: {}", run,
                excerpt(join(started.targets, ", "), 400));

  Case test_case{.name = fs::path(started.recipe).filename().string() + "-" + fs::path(target).stem().string(),
                 .arguments = case_arguments(*request, target, project, started.folder),
                 .folder = started.folder};
  test_case.root = fs::weakly_canonical(project.folder / suite) / test_case.name;
  if (is_folder(test_case.root))
    return fail(ErrorKind::usage, "{} is there already; rename it first", test_case.root.string());
  if (is_within(project.root, test_case.root.parent_path()))
    return fail(ErrorKind::usage, "the suite needs a folder of its own, not one that holds the project");

  const auto secrets = write_case(test_case, project, TRY(files_before(*journal, run)));
  if (!secrets) remove_tree(test_case.root);
  if (const Strings left_out = TRY(secrets); !left_out.empty()) complain("left out as secret: " + join(left_out, ", "));
  return test_case.root;
}

}  // namespace regreen::eval
