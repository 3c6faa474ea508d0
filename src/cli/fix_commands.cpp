#include <unistd.h>

#include "cli/commands.h"
#include "cli/wiring.h"
#include "engine/budget.h"
#include "engine/run.h"
#include "propose/saved_text.h"
#include "recipes/fix/fix.h"
#include "report/json_report.h"
#include "report/progress.h"
#include "report/terminal.h"

namespace regreen {
namespace {

Result<Content> text_from(const std::string& file) {
  if (file.empty()) return Content();
  const auto bytes = read_file(file);
  if (!bytes) return fail(Fault::usage, "{}", bytes.error().message);
  TRY(check_editable(file, *bytes));
  if (trim(as_shown(*bytes)).empty()) return fail(Fault::usage, "{} is empty", file);
  return as_shown(*bytes);
}

Result<FixOptions> fix_options(const Invocation& invocation) {
  return FixOptions{
      .files = invocation.files,
      .allow = invocation.allow,
      .test = TRY(test_command(invocation)),
      .holdout = invocation.holdout,
      .checks = invocation.checks,
      .timeout = invocation.timeout ? std::optional(Seconds(*invocation.timeout)) : std::nullopt,
      .prompt = TRY(text_from(invocation.prompt)),
      .example = TRY(text_from(invocation.example)),
  };
}

// Shows the run as it goes, and then its results.
Result<int> report_on(const Invocation& invocation, Journal& journal, const RunOptions& options, const Task& task,
                      ProgressDisplay& display, const std::function<Result<>(Run&)>& work) {
  const Project& project = invocation.project;
  RunStarted started{"fix",
                     options.model != nullptr ? model_name(invocation) : "none",
                     project.folder.lexically_relative(project.root),
                     invocation.arguments,
                     {task.target}};

  Summary summary;
  Run run = TRY(Run::start(project, journal, options, started, [&](const Entry& entry) {
    summary.add(entry);
    display.add(entry);
  }));
  summary.run = run.id();
  TRY(work(run));
  display.finish();
  print(invocation.json ? json_document(json_of(summary)) : results_text(summary, Style::of(STDOUT_FILENO)));
  for (const auto& error : errors_in(summary)) complain(error);
  return summary.exit_status();
}

}  // namespace

Result<int> fix_command(const Invocation& invocation) {
  const Project& project = invocation.project;
  const FixOptions options = TRY(fix_options(invocation));
  ProgressDisplay display;
  const auto model = TRY(model_for(invocation, [&](const std::string& text) { display.notice(text); }));
  std::optional<Budget> budget;
  if (model) budget.emplace(*model, Caps{invocation.max_requests, invocation.max_cost});

  // Bad input leaves no trace, but the files must be read again if a crash had left others in their place.
  TRY(fix_task(project, options));
  const auto journal = TRY(open_journal(project));
  const Task task = TRY(fix_task(project, options));

  const RunOptions run_options{
      .workspace = workspace_options(invocation),
      .conversation = {invocation.protocol == "text" ? Protocol::text : Protocol::tools, invocation.max_attempts,
                       invocation.restarts},
      .model = budget ? &*budget : nullptr,
      .dry_run = invocation.dry_run,
  };
  return report_on(invocation, *journal, run_options, task, display, [&](Run& run) { return run.solve(task); });
}

Result<int> verify_command(const Invocation& invocation) {
  const Project& project = invocation.project;
  const FixOptions options = TRY(fix_options(invocation));
  const RunOptions run_options{.workspace = workspace_options(invocation)};
  const bool in_place = run_options.workspace.isolation == Isolation::in_place;
  auto journal = in_place || Journal::exists(project.state_folder()) ? TRY(open_journal(project)) : nullptr;
  // Only in place is there anything to store: the originals, in case of a crash.
  if (!in_place) journal = TRY(Journal::in_memory());

  const Verification verification = TRY(fix_verification(project, options, invocation.base));
  ProgressDisplay display;
  return report_on(invocation, *journal, run_options, verification.task, display,
                   [&](Run& run) { return run.verify(verification.task, verification.change); });
}

}  // namespace regreen
