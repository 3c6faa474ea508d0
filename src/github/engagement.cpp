#include "github/engagement.h"

#include <re2/re2.h>

#include <algorithm>

#include "report/markdown.h"
#include "workspace/diff.h"

namespace regreen::github {
namespace {

constexpr std::size_t kRoomForSummary = kLongestMarkdown - 2000;

// Those of the action that this one replaces.
std::string branch_name(const std::string& recipe, std::int64_t issue, std::string path) {
  RE2::GlobalReplace(&path, "[^A-Za-z0-9_/]+", "-");
  RE2::GlobalReplace(&path, "^/+|/+$|(/)/+", R"(\1)");
  return (recipe == "speedup" ? "test-prof/" : "regreen/") + (issue != 0 ? fmt::format("issue-{}", issue) : path);
}

std::string title_for(const Commission& commission) {
  const std::string paths = commission.paths.size() > 1
                                ? fmt::format("{} and {} more", commission.paths.front(), commission.paths.size() - 1)
                                : join(commission.paths, "");
  return excerpt(commission.recipe == "speedup" ? "[TestProf] Optimize: " + paths
                                                : fmt::format("[regreen] {}: {}", commission.recipe, paths),
                 200);
}

}  // namespace

Engagement::Engagement(const Project& project, const Api& api, const WorkflowEvent& event, const Inputs& inputs,
                       Trigger trigger)
    : project_(project),
      api_(api),
      event_(event),
      inputs_(inputs),
      trigger_(std::move(trigger)),
      // Shards only read, and the job that merges them speaks for all.
      commentary_(api, inputs.mode == "shard" ? 0 : trigger_.conversation) {}

Result<Summary> Engagement::carry_out(const Performer& perform) {
  Result<Summary> summary = work(perform);
  if (summary || summary.error().fault == Fault::interrupted) return summary;
  const std::string& why = summary.error().message;
  std::ignore = conclude(
      "regreen could not do this.\n\n" + (contains(why, "\n") ? markdown_block(why, 4000) : markdown_text(why) + "\n"),
      false);
  return summary;
}

Result<Summary> Engagement::work(const Performer& perform) {
  checkout_ = TRY(Checkout::open(project_, api_.server()));
  TRY(find_branch());
  TRY(checkout_->switch_to(trigger_.branch, trigger_.base, inputs_.commit));
  TRY(recall_commission());
  const Order order = trigger_.command ? TRY(read_order(*trigger_.command, project_)) : Order{Order::Kind::retry};
  follow(commission_, order);
  if (commission_.paths.empty() && order.kind != Order::Kind::revert)
    return fail(Fault::usage, "No file is named. Give a path in the issue, or say `/regreen add PATH`.");
  if (inputs_.mode == "plan") return announce_plan().map([] { return Summary(); });
  pull_.emplace(api_, PullRequest::Wanted{trigger_.branch, trigger_.base, title_for(commission_), trigger_.issue});

  Work job{commission_.recipe, order.paths.empty() ? commission_.paths : order.paths, join(commission_.wishes, "\n"),
           left_alone_};
  std::erase_if(job.left_alone, [&](const std::string& path) { return has(order.paths, path); });
  // What was done without an instruction does not stay once there is one.
  const bool takes_back = order.kind == Order::Kind::revert || order.kind == Order::Kind::wish;
  const Strings taken_back = takes_back ? TRY(take_back(job.paths)) : Strings();
  if (order.kind == Order::Kind::revert) {
    if (taken_back.empty())
      return fail(Fault::usage, "regreen has not changed `{}` on this branch.", join(order.paths, "`, `"));
    TRY(conclude(markdown_text(fmt::format("Took back the change to `{}`.", join(taken_back, "`, `"))) + "\n", false));
    return Summary();
  }

  job.listener = [this](const Entry& entry) { hear(entry); };
  Summary summary = TRY(perform(job));
  TRY(published_);
  const bool lacks_model = !job.wishes.empty() && summary.model == "none";
  const std::string hint = lacks_model ? "\nRules cannot follow instructions. Give the workflow an `api-key`, or "
                                         "delete the instruction and say `/regreen retry`.\n"
                                       : "";
  TRY(conclude(markdown_of(summary, kRoomForSummary) + hint, !summary.statuses().contains(Status::paused)));
  if (lacks_model) return fail(Fault::environment, "an instruction needs a model");
  return summary;
}

Result<> Engagement::find_branch() {
  if (!trigger_.branch.empty()) return {};
  const Strings paths = split(inputs_.paths, '\n');
  if (trigger_.issue == 0 && paths.empty()) return fail(Fault::usage, "give issue-number or test-file-path");
  trigger_.branch = branch_name(trigger_.recipe, trigger_.issue, paths.empty() ? "" : paths.front());
  const std::string usual = text_at(event_.payload, "/repository/default_branch");
  trigger_.base = !inputs_.base_branch.empty()                          ? inputs_.base_branch
                  : usual.empty() || TRY(checkout_->has_branch("main")) ? "main"
                                                                        : usual;
  return {};
}

Result<> Engagement::recall_commission() {
  // Only a label vouches for the issue as it stands. A comment goes by what was asked when the branch began.
  const auto stored = trigger_.command ? TRY(checkout_->first_commission()) : std::nullopt;
  if (stored) {
    first_ = *stored;
    std::erase_if(first_.paths, [&](const std::string& path) { return !checked_path(path, project_); });
  } else {
    const Result<Commission> written = read_issue(trigger_.body, project_);
    first_ = inputs_.paths.empty() && !trigger_.command ? TRY(written) : written.value_or(Commission());
    first_.recipe = trigger_.recipe;
    if (!inputs_.paths.empty()) first_.paths.clear();
    for (const auto& path : split(inputs_.paths, '\n')) first_.paths.push_back(TRY(checked_path(trim(path), project_)));
  }
  if (!has({"fix", "speedup", "enzyme-to-rtl", "codemod"}, first_.recipe))
    first_.recipe = TRY(checked_path(first_.recipe, project_));

  commission_ = first_;
  const std::int64_t pull = trigger_.conversation != trigger_.issue
                                ? trigger_.conversation
                                : TRY(PullRequest(api_, {trigger_.branch}).look_up());
  for (const auto& command : TRY(earlier_commands(api_, {trigger_.issue, pull}, trigger_.comment))) {
    // One that made no sense has had its answer.
    const Order order = read_order(command, project_).value_or(Order());
    follow(commission_, order);
    std::erase_if(left_alone_, [&](const std::string& path) { return has(order.paths, path); });
    if (order.kind == Order::Kind::revert) append(left_alone_, order.paths);
  }
  return {};
}

Result<> Engagement::announce_plan() const {
  Json shards = Json::array();
  for (int index = 1; index <= inputs_.shards; ++index) shards.push_back(index);
  TRY(set_output("shards", to_text(shards)));
  return set_output("commit", head_commit(project_));
}

Result<Strings> Engagement::take_back(const Strings& paths) {
  Strings targets = TRY(checkout_->targets());
  std::erase_if(targets, [&](const std::string& target) {
    return std::ranges::none_of(paths, [&](const std::string& path) {
      return path == "." || is_within(target, path) || has(split(target, ' '), path);
    });
  });
  for (const auto& target : targets) {
    TRY(checkout_->revert(target));
    pull_->set_section(target, "");
    has_unpushed_ = true;
  }
  return targets;
}

void Engagement::hear(const Entry& entry) {
  commentary_.add(entry);
  if (const auto* kept = std::get_if<Kept>(&entry.event)) {
    Strings& files = changed_files_[entry.target] = {};
    for (const auto& [path, file] : kept->change) files.push_back(path);
  }
  const auto* ended = std::get_if<TaskEnded>(&entry.event);
  if (ended != nullptr && ended->landed && published_) published_ = publish(entry.target, *ended);
}

// Nothing runs on the tree while a landing is announced, so git may work on it.
Result<> Engagement::publish(const std::string& target, const TaskEnded& ended) {
  const std::string subject = commission_.recipe == "speedup"
                                  ? "test-prof: optimize " + target
                                  : fmt::format("regreen {}: {}", commission_.recipe, target);
  TRY(checkout_->commit(subject, target, changed_files_.at(target), first_));
  pull_->set_section(target, markdown_of(Summary::Task{target, ended}));
  has_unpushed_ = true;
  // The first is pushed at once, and after that at most one a minute, since each push may start the repository's
  // checks.
  if (last_push_ && last_push_->elapsed() < Seconds(60)) return {};
  TRY(push());
  return pull_->open();
}

Result<> Engagement::push() {
  if (!std::exchange(has_unpushed_, false)) return {};
  last_push_.emplace();
  return checkout_->push();
}

Result<> Engagement::conclude(const std::string& markdown, bool is_ready) {
  if (inputs_.mode == "shard" || std::exchange(has_concluded_, true)) return {};
  const auto bring_up_to_date = [&]() -> Result<> {
    TRY(push());
    if (!TRY(checkout_->targets()).empty()) TRY(pull_->open());
    return pull_->finish(is_ready);
  };
  const Result<> updated = pull_ && published_ ? bring_up_to_date() : Result<>();
  const std::string log = run_url(api_.server());
  TRY(commentary_.conclude(fmt::format("{}{}{}{}",
                                       pull_ && pull_->number() != trigger_.conversation ? pull_->whereabouts() : "",
                                       markdown, updated ? "" : "\n" + markdown_text(updated.error().message) + "\n",
                                       log.empty() ? "" : fmt::format("\n[The log]({})\n", log))));
  TRY(set_output("branch", trigger_.branch));
  if (pull_ && pull_->number() != 0) {
    TRY(set_output("pull-request-number", std::to_string(pull_->number())));
    TRY(set_output("pull-request-url", pull_->url()));
  }
  return updated;
}

}  // namespace regreen::github
