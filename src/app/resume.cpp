#include "app/resume.h"

#include <cmath>

#include "app/history.h"
#include "app/models.h"
#include "app/stored_request.h"
#include "app/trust.h"
#include "base/secrets.h"

namespace regreen::app {
namespace {

Result<> check_resumable(const Request& stored, const RunStarted& started, const std::string& run,
                         const ResumeRequest& request, const Project& project) {
  if (stored.action == Action::verify)
    return fail(ErrorKind::usage, "run {} only verified; give its command again", run);
  if (stored.action == Action::evaluate) {
    const Fields harmless = {&Options::max_requests, &Options::max_cost, &Options::max_failures, &Options::jobs,
                             &Options::test_jobs,    &Options::base_url, &Options::trust_project};
    if (!request.retry && without(request.overrides, harmless) == Options()) return {};
    return fail(ErrorKind::usage, "that would skew the figures of run {}; start a new evaluation instead", run);
  }
  if (const auto replacement = CheckedOutBranch::replacement_of(started.branch, project))
    return fail(ErrorKind::usage, "{}, where run {} began. Switch back, or give its command again", *replacement, run);
  return {};
}

Result<> check_nothing_masked(const Request& request) {
  const auto refuse = [](const std::string& what) {
    return fail(ErrorKind::usage, "{} held a secret, which the journal does not keep; give it again", what);
  };
  for (const auto& operand : {request.recipe, join(request.paths, " ")}) {
    if (contains(operand, kMask)) return refuse(operand);
  }
  for (const OptionSpec& spec : option_specs()) {
    if (contains(join(values_of(request.options, spec.field), " "), kMask)) return refuse("--" + spec.name);
  }
  return {};
}

}  // namespace

Result<ResumedRun> load_for_resume(const Project& project, const ResumeRequest& request) {
  if (!request.overrides.trust_project.value_or(false)) TRY(check_journal_is_own(project));
  const auto journal = TRY(existing_journal(project));
  const std::string run = TRY(run_named(*journal, request.run));
  Descriptor claim = TRY(claim_run(project, run));
  if (!claim) return fail(ErrorKind::usage, "run {} is still being carried out by another regreen", run);
  Resumption resumption = TRY(resumption_of(*journal, run, request.retry));
  const RunStarted& started = resumption.started;
  if (started.arguments.empty())
    return fail(ErrorKind::usage, "run {} died before it began; give its command again", run);
  const Request stored = TRY(decode_request(started.arguments));
  TRY(check_resumable(stored, started, run, request, project));

  const fs::path folder = project.root / started.folder;
  Invocation invocation = TRY(resolve_stored(stored, folder, request.overrides));
  TRY(check_nothing_masked(invocation.request));
  // If a reply's cost is unknown, assume that the run has used up its previous --max-cost.
  if (!resumption.usage.cost_usd) {
    Request with_old_cap = invocation.request;
    with_old_cap.options.max_cost = stored.options.max_cost;
    const double cap = TRY(resolve(with_old_cap, invocation.project)).options.max_cost.value_or(0);
    resumption.usage.cost_usd = std::max(resumption.known_cost_usd, std::isfinite(cap) ? cap : 0);
  }
  const bool has_other_model = started.model != model_name(invocation);
  for (const auto& target : started.targets) {
    // `native` is in the format of the previous model's provider, which another provider would refuse.
    for (auto& reply : resumption.checkpoints[target].replies) reply.native = has_other_model ? "" : reply.native;
  }
  return ResumedRun{std::move(invocation),
                    {run, std::move(resumption.checkpoints), resumption.usage},
                    started.prompts,
                    std::move(claim)};
}

}  // namespace regreen::app
