#include "cli/evaluation.h"
#include "cli/recipes.h"
#include "cli/wiring.h"
#include "engine/checkpoint.h"
#include "eval/suite.h"
#include "report/json_report.h"

namespace regreen {
namespace {

// What that run and all later ones have changed, as it was.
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

Strings for_one_file(const Strings& arguments, const std::string& target) {
  Strings words(arguments.begin(), arguments.begin() + (arguments.front() == "migrate" ? 2 : 1));
  words.push_back(target.starts_with('-') ? "./" + target : target);
  append(words, without_flags(arguments, {""}));
  return words;
}

}  // namespace

Result<int> add_case(const Invocation& invocation) {
  const Project& project = invocation.project;
  const auto journal = TRY(existing_journal(project));
  const std::string run = TRY(run_named(*journal, invocation.eval.add));
  const RunStarted started = TRY(resumption_of(*journal, run, false)).started;
  if (started.arguments.empty() || !has(kSolvingCommands, started.arguments.front()))
    return fail(ErrorKind::usage, "run {} set out to change nothing, so it makes no case", run);
  const std::string target =
      started.targets.size() == 1 && invocation.target.empty() ? started.targets.front() : invocation.target;
  if (!has(started.targets, target))
    return fail(ErrorKind::usage, "name one task of run {} with --task: {}", run,
                excerpt(join(started.targets, ", "), 400));

  eval::Case one{.name = fs::path(started.recipe).filename().string() + "-" + fs::path(target).stem().string(),
                 .arguments = without_flags(started.arguments, kFlagsOfEvaluation),
                 .folder = started.folder};
  one.root = fs::weakly_canonical(project.folder / invocation.files.front()) / one.name;
  if (is_folder(one.root)) return fail(ErrorKind::usage, "{} is there already; rename it first", one.root.string());
  if (is_within(project.root, one.root.parent_path()))
    return fail(ErrorKind::usage, "the suite needs a folder of its own, not one that holds the project");
  one.arguments = without_flags(one.arguments, {"protocol"});
  const fs::path way_up = project.root.lexically_relative(project.root / started.folder);
  for (auto& word : one.arguments) word = replace_all(word, (project.root / "").string(), (way_up / "").string());
  if (has_a_task_for_each_file({.command = one.arguments.front()})) one.arguments = for_one_file(one.arguments, target);

  const auto secrets = eval::write_case(one, project, TRY(files_before(*journal, run)));
  if (!secrets) remove_tree(one.root);
  if (const Strings left_out = TRY(secrets); !left_out.empty()) complain("left out as secret: " + join(left_out, ", "));
  const std::string shown = one.root.lexically_proximate(project.folder);
  print(invocation.json ? json_document({{"case", shown}}) : printable("Wrote the case " + shown + ".\n"));
  return 0;
}

}  // namespace regreen
