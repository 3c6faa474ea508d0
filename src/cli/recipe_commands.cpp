#include <cmath>

#include "base/secrets.h"
#include "cli/commands.h"
#include "cli/evaluation.h"
#include "cli/shards.h"
#include "cli/trust.h"
#include "cli/wiring.h"

namespace regreen {
namespace {

Result<int> carry_out_and_conclude(const Invocation& invocation, const Session& session) {
  const auto shard = TRY(shard_of(invocation));
  const Summary summary = TRY(carry_out(invocation, session));
  if (!shard || !invocation.json) return conclude(invocation, summary);
  return conclude(invocation, summary, {{"shard", TRY(shard_results(invocation, *shard, summary))}});
}

}  // namespace

Result<int> solve_command(const Invocation& invocation) {
  return invocation.profile ? profile_command(invocation) : carry_out_and_conclude(invocation, {});
}

Result<int> resume_command(const Invocation& invocation) {
  const Project& project = invocation.project;
  if (!invocation.trusts_project) TRY(check_journal_is_own(project));
  const auto journal = TRY(existing_journal(project));
  const std::string run = TRY(run_named(*journal, invocation.run));
  const Descriptor claim = TRY(claim_run(project, run));
  if (!claim) return fail(ErrorKind::usage, "run {} is still being carried out by another regreen", run);
  Resumption resumption = TRY(resumption_of(*journal, run, invocation.retry));
  const RunStarted& started = resumption.started;
  if (started.arguments.empty())
    return fail(ErrorKind::usage, "run {} died before it began; give its command again", run);
  if (started.arguments.front() == "verify")
    return fail(ErrorKind::usage, "run {} only verified; give its command again", run);

  const bool evaluates = started.arguments.front() == "eval";
  if (const auto replacement = evaluates ? std::nullopt : CheckedOutBranch::replacement_of(started.branch, project))
    return fail(ErrorKind::usage, "{}, where run {} began. Switch back, or give its command again", *replacement, run);
  const Strings harmless = {"",          "max-requests", "max-cost",     "jobs",
                            "test-jobs", "base-url",     "max-failures", "trust-project"};
  if (evaluates && !without_flags(invocation.arguments, harmless).empty())
    return fail(ErrorKind::usage, "that would skew the figures of run {}; start a new evaluation instead", run);

  // A reply of unknown cost may have taken all that its cap had left.
  if (!resumption.usage.cost_usd) {
    const Invocation same_cap{.arguments = without_flags(invocation.arguments, {"max-cost"})};
    const double cap = TRY(read_again(started.arguments, project.root / started.folder, same_cap)).max_cost.value_or(0);
    resumption.usage.cost_usd = std::max(resumption.known_cost_usd, std::isfinite(cap) ? cap : 0);
  }
  const Invocation again = TRY(read_again(started.arguments, project.root / started.folder, invocation));
  for (const auto& argument : again.arguments) {
    if (contains(argument, kMask))
      return fail(ErrorKind::usage, "{} held a secret, which the journal does not keep; give it again",
                  argument.substr(0, argument.find('=')));
  }
  if (evaluates && TRY(prompts_of(again)) != started.prompts)
    return fail(ErrorKind::usage, "a prompt has changed since run {}; start a new evaluation instead", run);
  if (evaluates) return evaluate(again, run, resumption.usage);
  const bool has_other_model = started.model != model_name(again);
  for (const auto& target : started.targets) {
    // A provider takes only its own form of a turn.
    for (auto& reply : resumption.checkpoints[target].replies) reply.native = has_other_model ? "" : reply.native;
  }
  return carry_out_and_conclude(again, {Inheritance{run, std::move(resumption.checkpoints), resumption.usage}});
}

Result<int> merge_command(const Invocation& invocation) {
  Merged merged = TRY(merge_shards(invocation.project, invocation.files));
  merged.arguments.emplace_back("--model=none");
  const Invocation again = TRY(read_again(merged.arguments, invocation.project.root / merged.folder, invocation));
  return carry_out_and_conclude(again, {Inheritance{.checkpoints = std::move(merged.checkpoints)}});
}

}  // namespace regreen
