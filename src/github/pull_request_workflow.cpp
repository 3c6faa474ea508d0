#include "github/pull_request_workflow.h"

#include "base/printable.h"

#include <algorithm>

#include "base/regex.h"
#include "report/markdown.h"
#include "workspace/diff.h"

namespace regreen::github {
namespace {

constexpr std::size_t kRoomForSummary = kLongestMarkdown - 2000;

// Those of the action that this one replaces.
std::string branch_name(const std::string& recipe, std::int64_t issue, std::string path) {
  Regex("[^A-Za-z0-9_/]+").replace_all(path, "-");
  Regex("^/+|/+$|(/)/+").replace_all(path, R"(\1)");
  return (recipe == "speedup" ? "test-prof/" : "regreen/") + (issue != 0 ? fmt::format("issue-{}", issue) : path);
}

std::string title_for(const IssueRequest& commission) {
  const std::string paths = commission.paths.size() > 1
                                ? fmt::format("{} and {} more", commission.paths.front(), commission.paths.size() - 1)
                                : join(commission.paths, "");
  return excerpt(commission.recipe == "speedup" ? "[TestProf] Optimize: " + paths
                                                : fmt::format("[regreen] {}: {}", commission.recipe, paths),
                 200);
}

std::string in_code_spans(const Strings& paths) {
  return paths.size() > 10 ? count_of(paths.size(), "file") : "`" + join(paths, "`, `") + "`";
}

std::string remark_on_edited(const Strings& targets) {
  return fmt::format("Someone has since changed the lines that regreen changed in {}, so they stay as they are.",
                     in_code_spans(targets));
}

}  // namespace

PullRequestWorkflow::PullRequestWorkflow(const Project& project, const Api& api, const WorkflowEvent& event,
                                         const Inputs& inputs, Trigger trigger)
    : project_(project),
      api_(api),
      event_(event),
      inputs_(inputs),
      trigger_(std::move(trigger)),
      // Shards only read, and the job that merges them speaks for all.
      commentary_(api, inputs.mode == "shard" ? 0 : trigger_.conversation) {}

Result<Summary> PullRequestWorkflow::carry_out(const Performer& perform) {
  Result<Summary> summary = work(perform);
  if (summary || summary.error().kind == ErrorKind::interrupted) return summary;
  const std::string& why = summary.error().message;
  std::ignore = conclude(
      "regreen could not do this.\n\n" + (contains(why, "\n") ? markdown_block(why, 4000) : markdown_text(why) + "\n"),
      false);
  return summary;
}

Result<Summary> PullRequestWorkflow::work(const Performer& perform) {
  checkout_ = TRY(Checkout::open(project_, api_.server()));
  TRY(find_branch());
  TRY(checkout_->switch_to(trigger_.branch, trigger_.base, inputs_.commit));
  TRY(recall_commission());
  const SlashCommand order = trigger_.command ? TRY(read_order(*trigger_.command, request_.recipe, project_))
                                              : SlashCommand{SlashCommand::Kind::retry};
  follow(request_, order);
  if (request_.paths.empty() && order.kind != SlashCommand::Kind::revert)
    return fail(ErrorKind::usage, "No file is named. Give a path in the issue, or say `/regreen add PATH`.");
  pull_.emplace(api_, PullRequest::Wanted{trigger_.branch, trigger_.base, title_for(request_), trigger_.issue});
  if (order.kind == SlashCommand::Kind::revert) return revert(order.paths).map([] { return Summary(); });

  const Strings& paths = order.paths.empty() ? request_.paths : order.paths;
  // What was done without an instruction does not stay once there is one.
  const Strings edited = order.kind == SlashCommand::Kind::wish ? TRY(take_back(paths)).edited : Strings();
  if (inputs_.mode == "plan") return announce_plan().map([] { return Summary(); });
  return run_recipe(perform, paths, edited.empty() ? "" : markdown_text(remark_on_edited(edited)) + "\n\n");
}

Result<> PullRequestWorkflow::revert(const Strings& paths) {
  const TakenBack taken = TRY(take_back(paths));
  if (!taken.edited.empty()) return fail(ErrorKind::usage, "{}", remark_on_edited(taken.edited));
  for (const auto& path : taken.done.empty() ? paths : Strings()) TRY(checked_path(path, project_));
  const std::string answer = taken.done.empty()
                                 ? fmt::format("regreen has not changed {}, and will not.", in_code_spans(paths))
                                 : fmt::format("Took back the change to {}.", in_code_spans(taken.done));
  return conclude(markdown_text(answer) + "\n", false);
}

Result<Summary> PullRequestWorkflow::run_recipe(const Performer& perform, const Strings& paths,
                                                const std::string& remark) {
  Summary summary = TRY(perform({.recipe = request_.recipe,
                                 .paths = paths,
                                 .extra_instructions = join(request_.extra_instructions, "\n"),
                                 .leaves_alone = [this](const auto& target) { return request_.leaves_alone(target); },
                                 .listener = [this](const Entry& entry) { hear(entry); }}));
  TRY(published_);
  const bool is_paused = summary.statuses().contains(Status::paused);
  // The shards have the model, and the job that merges them needs none.
  const bool lacks_model = !request_.extra_instructions.empty() && summary.model == "none" && inputs_.mode != "merge";
  const char* hint = lacks_model ? "\nRules cannot follow instructions. Give the workflow an `api-key`, or delete the "
                                   "instruction and say `/regreen retry`.\n"
                     : is_paused ? "\nLook over the files on the branch, then say `/regreen retry`.\n"
                                 : "";
  TRY(conclude(remark + markdown_of(summary, kRoomForSummary) + hint, !is_paused));
  return summary;
}

Result<> PullRequestWorkflow::find_branch() {
  if (!trigger_.branch.empty()) return {};
  const Strings paths = split(inputs_.paths, '\n');
  if (trigger_.issue == 0 && paths.empty()) return fail(ErrorKind::usage, "give issue-number or test-file-path");
  trigger_.branch = branch_name(trigger_.recipe, trigger_.issue, paths.empty() ? "" : paths.front());
  // The labels and the text that chose the recipe may have changed since the branch began.
  if (trigger_.command && !TRY(checkout_->has_branch(trigger_.branch))) {
    const std::string other = branch_name(trigger_.recipe == "speedup" ? "" : "speedup", trigger_.issue, "");
    if (TRY(checkout_->has_branch(other))) trigger_.branch = other;
  }
  const std::string usual = text_at(event_.payload, "/repository/default_branch");
  trigger_.base = !inputs_.base_branch.empty()                          ? inputs_.base_branch
                  : usual.empty() || TRY(checkout_->has_branch("main")) ? "main"
                                                                        : usual;
  return {};
}

Result<> PullRequestWorkflow::recall_commission() {
  // Only a label vouches for the issue as it stands. A comment goes by what the branch has on record.
  const auto stored = trigger_.command ? TRY(checkout_->recorded_commission()) : std::nullopt;
  if (stored) {
    first_ = *stored;
    std::erase_if(first_.paths, [&](const std::string& path) { return !checked_path(path, project_); });
  } else {
    const Result<IssueRequest> written = read_issue(trigger_.body, trigger_.recipe, project_);
    first_ = inputs_.paths.empty() && !trigger_.command ? TRY(written) : written.value_or(IssueRequest());
    first_.recipe = trigger_.recipe;
    if (!inputs_.paths.empty()) first_.paths.clear();
    for (const auto& path : split(inputs_.paths, '\n')) first_.paths.push_back(TRY(checked_path(trim(path), project_)));
  }
  if (!inputs_.is_built_in(first_.recipe)) first_.recipe = TRY(checked_path(first_.recipe, project_));

  request_ = first_;
  const std::int64_t pull = trigger_.conversation != trigger_.issue
                                ? trigger_.conversation
                                : TRY(PullRequest(api_, {trigger_.branch}).look_up());
  for (const auto& command : TRY(earlier_commands(api_, {trigger_.issue, pull}, trigger_.comment))) {
    // One that made no sense has had its answer.
    follow(request_, read_order(command, request_.recipe, project_).value_or(SlashCommand()));
  }
  return {};
}

Result<> PullRequestWorkflow::announce_plan() {
  if (request_.recipe == "fix" || request_.recipe == "codemod")
    return fail(ErrorKind::usage, "`{}` cannot be split into shards. Give it to the ordinary workflow.",
                request_.recipe);
  // All shards must start from one commit, so what is taken back is pushed here.
  TRY(push());
  TRY(pull_->finish(false));
  Json shards = Json::array();
  for (int index = 1; index <= inputs_.shards; ++index) shards.push_back(index);
  TRY(set_output("shards", to_text(shards)));
  return set_output("commit", head_commit(project_));
}

Result<PullRequestWorkflow::TakenBack> PullRequestWorkflow::take_back(const Strings& paths) {
  TakenBack taken;
  for (const auto& target : TRY(checkout_->targets())) {
    if (std::ranges::none_of(paths, [&](const std::string& path) { return covers(path, target); })) continue;
    const bool is_done = TRY(checkout_->revert(target));
    (is_done ? taken.done : taken.edited).push_back(target);
    if (is_done) pull_->set_section(target, "");
    has_unpushed_ |= is_done;
  }
  return taken;
}

void PullRequestWorkflow::hear(const Entry& entry) {
  commentary_.add(entry);
  if (const auto* kept = std::get_if<PendingChange>(&entry.event)) {
    Strings& files = changed_files_[entry.target] = {};
    for (const auto& [path, file] : kept->change) files.push_back(path);
  }
  const auto* ended = std::get_if<TaskEnded>(&entry.event);
  if (ended != nullptr && ended->landed && published_) published_ = publish(entry.target, *ended);
}

// Nothing runs on the tree while a landing is announced, so git may work on it.
Result<> PullRequestWorkflow::publish(const std::string& target, const TaskEnded& ended) {
  const std::string subject = request_.recipe == "speedup" ? "test-prof: optimize " + target
                                                           : fmt::format("regreen {}: {}", request_.recipe, target);
  TRY(checkout_->commit(subject, target, changed_files_.at(target), first_));
  pull_->set_section(target, markdown_of(Summary::Task{target, ended}));
  has_unpushed_ = true;
  // The first is pushed at once, and after that at most one a minute, since each push may start the repository's
  // checks.
  if (last_push_ && last_push_->elapsed() < Seconds(60)) return {};
  TRY(push());
  TRY(pull_->open());
  if (trigger_.conversation == 0) commentary_.speak_on(pull_->number());
  return {};
}

Result<> PullRequestWorkflow::push() {
  if (!std::exchange(has_unpushed_, false)) return {};
  last_push_.emplace();
  return checkout_->push();
}

Result<> PullRequestWorkflow::conclude(const std::string& markdown, bool is_ready) {
  if (inputs_.mode == "shard" || std::exchange(has_concluded_, true)) return {};
  const auto bring_up_to_date = [&]() -> Result<> {
    TRY(push());
    if (!TRY(checkout_->targets()).empty()) TRY(pull_->open());
    return pull_->finish(is_ready);
  };
  Result<> updated = pull_ && published_ ? bring_up_to_date() : Result<>();
  const std::int64_t number = pull_ ? pull_->number() : 0;
  const std::string whereabouts = pull_ ? pull_->whereabouts() : "";
  TRY(set_output("branch", trigger_.branch));
  if (number != 0) {
    TRY(set_output("pull-request-number", std::to_string(number)));
    TRY(set_output("pull-request-url", pull_->url()));
  }
  TRY(add_to_summary(whereabouts));
  const std::int64_t place = trigger_.conversation != 0 ? trigger_.conversation : number;
  const std::string log = run_url(api_.server());
  commentary_.speak_on(place);
  TRY(commentary_.conclude(fmt::format("{}{}{}{}", place == number ? "" : whereabouts, markdown,
                                       updated ? "" : "\n" + markdown_text(updated.error().message) + "\n",
                                       log.empty() ? "" : fmt::format("\n[The log]({})\n", log))));
  return updated;
}

}  // namespace regreen::github
