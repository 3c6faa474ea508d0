#include "recipes/speedup/settings/suite_run.h"

#include "base/assets.h"
#include "base/json.h"
#include "base/shell.h"

namespace regreen::speedup {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SuiteCosts, seconds_by_file, seconds_by_cause, sleeps, cascades,
                                                loggers, uses_devise, measures_coverage, reads_log,
                                                commits_outside_examples, seen)

double SuiteCosts::seconds() const {
  double sum = 0;
  for (const auto& [file, seconds] : seconds_by_file) sum += seconds;
  return sum;
}

Result<SuiteRun> SuiteRunner::run(const FileOverlay& overlay, const Strings& specs, const TestOptions& options) const
    try {
  const fs::path probe = workspace_.shared_folder() / "speedup/probe";
  TRY(workspace_.reset(overlay));
  TRY(install_assets("speedup/probe/", workspace_.shared_folder()));
  remove_tree(probe / "suite.json");
  Strings files;
  for (const auto& path : specs) files.push_back(shell_path(project().shown(path)));
  const std::string command =
      fmt::format("export DISABLE_SPRING=1 REGREEN_OBSERVER={}\n{}", shell_quote((probe / "suite.rb").string()),
                  command_with(command_, join(files, " ")));
  SuiteRun run{TRY(run_tests(workspace_, {command, limits_for_many(timeout_), options}))};
  if (const Content json = TRY(read_if_present(probe / "suite.json"))) run.costs = Json::parse(*json).get<SuiteCosts>();
  return run;
} catch (const Json::exception& error) {
  return fail(ErrorKind::environment, "RSpec's report is damaged: {}", error.what());
}

}  // namespace regreen::speedup
