#include "app/history.h"

#include "report/console.h"
#include "workspace/landing.h"

namespace regreen::app {

Result<std::unique_ptr<Journal>> open_journal(const Project& project) {
  auto journal = TRY(Journal::open(project.state_folder()));
  for (const auto& notice : TRY(recover(project, *journal))) complain(notice);
  return journal;
}

Result<std::unique_ptr<Journal>> journal_for_reading(const Invocation& invocation) {
  const bool in_place = invocation.options.isolation == Isolation::in_place;
  auto journal =
      in_place || Journal::exists(invocation.project.state_folder()) ? TRY(open_journal(invocation.project)) : nullptr;
  return in_place ? std::move(journal) : Journal::in_memory();
}

Result<std::unique_ptr<Journal>> existing_journal(const Project& project) {
  if (!Journal::exists(project.state_folder()))
    return fail(ErrorKind::usage, "regreen has not run in this project yet");
  return open_journal(project);
}

Result<std::string> run_named(Journal& journal, const std::string& given) {
  constexpr std::size_t kMaxListed = 5;
  Strings runs = TRY(journal.runs());
  if (runs.empty()) return fail(ErrorKind::usage, "this project's journal holds no run");
  if (given.empty() || has(runs, given)) return given.empty() ? runs.front() : given;
  runs.resize(std::min(runs.size(), kMaxListed));
  return fail(ErrorKind::usage, "there is no run '{}'; the latest are {}", given, join(runs, ", "));
}

Result<Summary> summary_of(Journal& journal, const std::string& run) {
  Summary summary{run};
  for (const auto& entry : TRY(journal.entries(run, {"run_started", "baseline", "answered", "judged", "task_ended"})))
    summary.add(entry);
  return summary;
}

Result<Descriptor> claim_run(const Project& project, const std::string& run) {
  const fs::path folder = project.state_folder() / "runs" / run;
  TRY(make_folders(folder));
  return lock_if_free(folder, Sharing::exclusive);
}

}  // namespace regreen::app
