#include "frontends/github/pull_request_workflow.h"

#include <algorithm>

#include "app/models.h"
#include "app/recipes.h"
#include "base/interrupt_grace.h"
#include "frontends/github/event_worker.h"
#include "frontends/github/naming.h"
#include "report/markdown.h"

namespace regreen::github {
namespace {

constexpr std::size_t kCommentSummaryBytes = kLongestMarkdown - 2000;

std::string in_code_spans(const Strings& paths) {
  return paths.size() > 10 ? count_of(paths.size(), "file") : "`" + join(paths, "`, `") + "`";
}

std::string edited_since_text(const Strings& targets) {
  return fmt::format("Someone has since changed the lines that regreen changed in {}, so they stay as they are.",
                     in_code_spans(targets));
}

}  // namespace

PullRequestWorkflow::PullRequestWorkflow(const Project& project, const Api& api, const WorkflowEvent& event,
                                         const Inputs& inputs, const app::Options& options, Trigger trigger)
    : project_(project),
      api_(api),
      event_(event),
      inputs_(inputs),
      options_(options),
      trigger_(std::move(trigger)),
      // Shards only read, and the job that merges them comments for all.
      comments_(api, inputs.mode == Mode::shard ? 0 : trigger_.conversation) {}

Result<Summary> PullRequestWorkflow::execute() {
  Result<Summary> summary = respond();
  if (summary || summary.error().kind == ErrorKind::interrupted) return summary;
  const std::string& why = summary.error().message;
  std::ignore = conclude(
      "regreen could not do this.\n\n" + (contains(why, "\n") ? markdown_block(why, 4000) : markdown_text(why) + "\n"),
      false);
  return summary;
}

Result<Summary> PullRequestWorkflow::respond() {
  checkout_ = TRY(Checkout::open(project_, api_.server()));
  TRY(find_branch());
  TRY(checkout_->switch_to(trigger_.branch, trigger_.base, inputs_.commit));
  TRY(load_request());
  const SlashCommand slash_command = trigger_.command ? TRY(parse_command(*trigger_.command, request_.recipe, project_))
                                                      : SlashCommand{SlashCommand::Kind::retry};
  apply_command(request_, slash_command);
  if (request_.paths.empty() && request_.reverted.empty() && !app::traits_of(request_.recipe).needs_path)
    request_.paths = {"."};
  if (request_.paths.empty() && slash_command.kind != SlashCommand::Kind::revert)
    return fail(ErrorKind::usage, "No file is named. Give a path in the issue, or say `/regreen add PATH`.");
  pull_.emplace(api_, PullRequest::Spec{trigger_.branch, trigger_.base,
                                        pull_request_title(request_.recipe, request_.paths), trigger_.issue});
  if (slash_command.kind == SlashCommand::Kind::revert)
    return revert(slash_command.paths).map([] { return Summary(); });

  const Strings& paths = slash_command.paths.empty() ? request_.paths : slash_command.paths;
  // A new instruction reverts regreen's earlier changes to these paths, so that they are redone with it.
  const Strings edited =
      slash_command.kind == SlashCommand::Kind::instruction ? TRY(revert_targets(paths)).edited : Strings();
  if (inputs_.mode == Mode::plan) return announce_plan().map([] { return Summary(); });
  return run_and_publish(paths, edited.empty() ? "" : markdown_text(edited_since_text(edited)) + "\n\n");
}

Result<> PullRequestWorkflow::revert(const Strings& paths) {
  const Reverted reverted = TRY(revert_targets(paths));
  if (!reverted.edited.empty()) return fail(ErrorKind::usage, "{}", edited_since_text(reverted.edited));
  for (const auto& path : reverted.done.empty() ? paths : Strings()) TRY(checked_path(path, project_));
  const std::string answer = reverted.done.empty()
                                 ? fmt::format("regreen has not changed {}, and will not.", in_code_spans(paths))
                                 : fmt::format("Took back the change to {}.", in_code_spans(reverted.done));
  return conclude(markdown_text(answer) + "\n", false);
}

Result<Summary> PullRequestWorkflow::run_and_publish(const Strings& paths, const std::string& remark) {
  // Until the worker has finished, only its thread uses the checkout, the pull request and the comments.
  EventWorker worker([this](const Entry& entry) { on_event(entry); });
  Result<Summary> summary =
      run_recipe(project_, inputs_, options_,
                 {.recipe = request_.recipe,
                  .paths = paths,
                  .extra_instructions = join(request_.extra_instructions, "\n"),
                  .skips_target = [this](const auto& target) { return request_.is_reverted(target); },
                  .listener = [&](const Entry& entry) { worker.post(entry); }});
  const InterruptGrace grace;
  worker.finish();
  if (!summary && summary.error().kind == ErrorKind::interrupted)
    std::ignore = conclude("regreen was interrupted. Say `/regreen retry` to go on with what is left.\n", false);
  if (!summary) return summary;
  TRY(published_);

  const auto statuses = summary->statuses();
  const bool is_paused = statuses.contains(Status::paused);
  const bool needs_review = statuses.contains(Status::review);
  std::string hints;
  // The shards have the model, and the job that merges them needs none.
  if (!request_.extra_instructions.empty() && summary->model == app::kNoModel && inputs_.mode != Mode::merge) {
    hints +=
        "\nRules cannot follow instructions. Give the workflow an `api-key`, or delete the instruction and say "
        "`/regreen retry`.\n";
  } else if (is_paused) {
    hints += "\nLook over the files on the branch, then say `/regreen retry`.\n";
  }
  if (needs_review)
    hints += "\nA change under review is not committed. If it is right, apply its diff yourself with `git apply`.\n";
  TRY(conclude(remark + markdown_of(*summary, kCommentSummaryBytes) + hints, !is_paused && !needs_review));
  return summary;
}

Result<> PullRequestWorkflow::find_branch() {
  if (!trigger_.branch.empty()) return {};
  const Strings paths = split(inputs_.paths, '\n');
  if (trigger_.issue == 0 && paths.empty()) return fail(ErrorKind::usage, "give issue-number or test-file-path");
  trigger_.branch = branch_name(trigger_.recipe, trigger_.issue, paths.empty() ? "" : paths.front());
  // The labels and the text that chose the recipe may have changed since the branch began.
  if (trigger_.command && !TRY(checkout_->has_branch(trigger_.branch))) {
    for (const auto& branch : branches_of_issue(trigger_.issue)) {
      if (TRY(checkout_->has_branch(branch))) trigger_.branch = branch;
    }
  }
  const std::string usual = text_at(event_.payload, "/repository/default_branch");
  trigger_.base = !inputs_.base_branch.empty()                          ? inputs_.base_branch
                  : usual.empty() || TRY(checkout_->has_branch("main")) ? "main"
                                                                        : usual;
  return {};
}

Result<> PullRequestWorkflow::load_request() {
  // Labelling approves the issue's text, but a comment does not, so a comment uses the request recorded on the branch.
  const auto stored = trigger_.command ? TRY(checkout_->recorded_request()) : std::nullopt;
  if (stored) {
    original_request_ = *stored;
    std::erase_if(original_request_.paths, [&](const std::string& path) { return !checked_path(path, project_); });
  } else {
    const Result<IssueRequest> written = read_issue(trigger_.body, trigger_.recipe, project_);
    original_request_ = inputs_.paths.empty() && !trigger_.command ? TRY(written) : written.value_or(IssueRequest());
    original_request_.recipe = trigger_.recipe;
    if (!inputs_.paths.empty()) original_request_.paths.clear();
    for (const auto& path : split(inputs_.paths, '\n'))
      original_request_.paths.push_back(TRY(checked_path(trim(path), project_)));
  }
  if (!app::traits_of(original_request_.recipe).is_built_in())
    original_request_.recipe = TRY(checked_path(original_request_.recipe, project_));

  request_ = original_request_;
  const std::int64_t pull = trigger_.conversation != trigger_.issue
                                ? trigger_.conversation
                                : TRY(PullRequest(api_, {trigger_.branch}).look_up());
  for (const auto& command : TRY(earlier_commands(api_, {trigger_.issue, pull}, trigger_.comment))) {
    // A command that made no sense was answered at the time.
    apply_command(request_, parse_command(command, request_.recipe, project_).value_or(SlashCommand()));
  }
  return {};
}

Result<> PullRequestWorkflow::announce_plan() {
  if (!app::traits_of(request_.recipe).has_task_per_file)
    return fail(ErrorKind::usage, "`{}` cannot be split into shards. Give it to the ordinary workflow.",
                request_.recipe);
  // All shards must start from one commit, so what is taken back is pushed here.
  TRY(push());
  TRY(pull_->finish(false));
  Json shards = Json::array();
  for (int index = 1; index <= inputs_.shards; ++index) shards.push_back(index);
  TRY(set_output("shards", to_text(shards)));
  return set_output("commit", checkout_->tip());
}

Result<PullRequestWorkflow::Reverted> PullRequestWorkflow::revert_targets(const Strings& paths) {
  Reverted reverted;
  for (const auto& target : TRY(checkout_->targets())) {
    // The task of a folder is reverted whole, for any file in it.
    const auto concerns = [&](const std::string& path) { return covers(path, target) || covers(target, path); };
    if (std::ranges::none_of(paths, concerns)) continue;
    const bool is_done = TRY(checkout_->revert(target));
    (is_done ? reverted.done : reverted.edited).push_back(target);
    if (is_done) pull_->set_section(target, "");
    has_unpushed_ |= is_done;
  }
  return reverted;
}

void PullRequestWorkflow::on_event(const Entry& entry) {
  comments_.add(entry);
  if (const auto* pending = std::get_if<PendingChange>(&entry.event)) changes_[entry.target] = pending->change;
  if (const auto* baseline = std::get_if<BaselineTaken>(&entry.event))
    failing_before_[entry.target] = baseline->remaining;
  const auto* ended = std::get_if<TaskEnded>(&entry.event);
  if (ended != nullptr && ended->landed && published_) published_ = publish(entry.target, *ended);
}

Result<> PullRequestWorkflow::publish(const std::string& target, const TaskEnded& ended) {
  TRY(checkout_->commit(commit_subject(request_.recipe, target), target, changes_.at(target), original_request_));
  pull_->set_section(
      target, markdown_of(Summary::Task{.target = target, .result = ended, .failing_before = failing_before_[target]}));
  has_unpushed_ = true;
  // The first commit is pushed at once. After that, pushes are a minute apart, since each may start the repository's
  // checks.
  if (last_push_ && last_push_->elapsed() < Seconds(60)) return {};
  TRY(push());
  TRY(pull_->open());
  if (trigger_.conversation == 0) comments_.post_on(pull_->number());
  return {};
}

Result<> PullRequestWorkflow::push() {
  if (!std::exchange(has_unpushed_, false)) return {};
  last_push_.emplace();
  return checkout_->push();
}

Result<> PullRequestWorkflow::conclude(const std::string& markdown, bool is_ready) {
  if (inputs_.mode == Mode::shard || std::exchange(has_concluded_, true)) return {};
  const auto bring_up_to_date = [&]() -> Result<> {
    TRY(push());
    if (!TRY(checkout_->targets()).empty()) TRY(pull_->open());
    return pull_->finish(is_ready);
  };
  Result<> updated = pull_ && published_ ? bring_up_to_date() : Result<>();
  const std::int64_t number = pull_ ? pull_->number() : 0;
  const std::string location_text = pull_ ? pull_->location_text() : "";
  TRY(set_output("branch", trigger_.branch));
  if (number != 0) {
    TRY(set_output("pull-request-number", std::to_string(number)));
    TRY(set_output("pull-request-url", pull_->url()));
  }
  TRY(add_to_summary(location_text));
  const std::int64_t place = trigger_.conversation != 0 ? trigger_.conversation : number;
  const std::string log = run_url(api_.server());
  comments_.post_on(place);
  TRY(comments_.conclude(fmt::format("{}{}{}{}", place == number ? "" : location_text, markdown,
                                     updated ? "" : "\n" + markdown_text(updated.error().message) + "\n",
                                     log.empty() ? "" : fmt::format("\n[The log]({})\n", log))));
  return updated;
}

}  // namespace regreen::github
