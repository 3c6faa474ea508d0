#include <unistd.h>

#include <algorithm>

#include "app/history.h"
#include "frontends/cli/commands.h"
#include "model/replay.h"
#include "report/html.h"
#include "report/json_report.h"
#include "report/markdown.h"
#include "report/terminal.h"
#include "workspace/landing.h"

namespace regreen::cli {
namespace {

Result<> save_replies(const std::vector<Entry>& entries, const fs::path& file) {
  std::string lines;
  for (const auto& entry : entries) {
    if (const auto* answered = std::get_if<Answered>(&entry.event)) lines += replay_line(answered->reply);
  }
  if (lines.empty()) return fail(ErrorKind::usage, "that run has no replies to save");
  std::error_code absent;
  const auto saved = read_if_present(file);
  if (fs::exists(fs::symlink_status(file, absent)) && !(saved && *saved == lines))
    return fail(ErrorKind::usage, "{} is there already; give another name, or remove it first", file.string());
  return write_file(file, lines);
}

Strings shown(const Project& project, Strings paths) {
  for (auto& path : paths) path = project.shown(path);
  return paths;
}

}  // namespace

Result<int> show_command(const CommandLine& line) {
  const auto journal = TRY(app::existing_journal(line.project));
  const auto has_target = [](const std::vector<Entry>& entries, const std::string& target) {
    return std::ranges::count(entries, target, &Entry::target) > 0;
  };
  // A single operand may be a run's id, or a target of the latest run.
  const bool only_target = line.target.empty() && !line.run.empty() &&
                           has_target(TRY(journal->entries(TRY(app::run_named(*journal, "")))), line.run);
  const std::string& target = only_target ? line.run : line.target;
  Summary summary{TRY(app::run_named(*journal, only_target ? "" : line.run))};

  std::vector<Entry> entries = TRY(journal->entries(summary.run));
  if (!target.empty()) {
    if (!has_target(entries, target)) return fail(ErrorKind::usage, "run {} has no task '{}'", summary.run, target);
    std::erase_if(entries, [&](const Entry& entry) { return !entry.target.empty() && entry.target != target; });
  }
  for (const auto& entry : entries) summary.add(entry);
  if (!line.replay.empty()) TRY(save_replies(entries, line.replay));

  const Style style = Style::of(STDOUT_FILENO);
  if (line.prints_json()) {
    Json document = json_of(summary);
    document["events"] = json_of(entries);
    print(json_document(document));
  } else if (line.replay.empty()) {
    print(style("run " + summary.run, Color::bold) + "\n" + transcript_text(entries, style));
  } else {
    print(style(fmt::format("Saved. Play the replies again with --model replay/{}\n", line.replay)));
  }
  return 0;
}

Result<int> report_command(const CommandLine& line) {
  const auto journal = TRY(app::existing_journal(line.project));
  const Summary summary = TRY(app::summary_of(*journal, TRY(app::run_named(*journal, line.run))));
  if (!line.html.empty()) TRY(write_output(line.html, html_of(summary)));
  if (!line.markdown.empty()) TRY(write_output(line.markdown, markdown_of(summary)));
  if (line.prints_json()) print(json_document(json_of(summary)));
  if (!line.prints_json() && line.html.empty() && line.markdown.empty())
    print(results_text(summary, Style::of(STDOUT_FILENO)));
  return 0;
}

Result<int> prune_command(const CommandLine& line) {
  const Project& project = line.project;
  const auto journal = TRY(app::existing_journal(project));
  const Strings runs = TRY(journal->runs());
  Strings pruned;
  for (std::size_t i = line.keep; i < runs.size(); ++i) {
    const Descriptor claim = TRY(app::claim_run(project, runs[i]));
    if (!claim) continue;  // another process is still running it
    TRY(journal->forget(runs[i]));
    remove_tree(project.state_folder() / "runs" / runs[i]);
    pruned.push_back(runs[i]);
  }
  if (!pruned.empty()) TRY(journal->shrink());
  print(line.prints_json() ? json_document({{"pruned", pruned}})
                           : fmt::format("Forgot {} of {}.\n", pruned.size(), count_of(runs.size(), "run")));
  return 0;
}

Result<int> undo_command(const CommandLine& line) {
  const Project& project = line.project;
  const auto journal = TRY(app::existing_journal(project));
  const std::string run = TRY(app::run_named(*journal, line.run));
  const UndoResult undone = TRY(undo(project, *journal, run));
  const Strings restored = shown(project, undone.restored);
  const Strings conflicts = shown(project, undone.changed_since);

  if (line.prints_json()) {
    print(json_document({{"run", run}, {"restored", restored}, {"conflicts", conflicts}}));
  } else if (!restored.empty()) {
    print(printable(fmt::format("Put back {} from before run {}.\n", join(restored, ", "), run)));
  } else if (conflicts.empty()) {
    print(fmt::format("Run {} has nothing to undo.\n", run));
    for (const auto& other : TRY(journal->runs())) {
      if (TRY(journal->landings(other)).empty()) continue;
      print(fmt::format("The latest that has is {0}: regreen undo {0}\n", other));
      break;
    }
  }
  if (conflicts.empty()) return 0;
  complain(fmt::format("{} changed after run {}, so that change was not undone; regreen show has its diff",
                       join(conflicts, ", "), run));
  return 1;
}

}  // namespace regreen::cli
