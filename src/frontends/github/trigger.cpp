#include "frontends/github/trigger.h"

#include "base/regex.h"
#include "frontends/github/naming.h"
#include "frontends/github/progress_comments.h"

namespace regreen::github {
namespace {

// Only people with write access can cause these events, so their sender is not checked. scripts/action makes the same
// access check before it downloads regreen.
const Strings kTrustedEvents = {"", "workflow_dispatch", "schedule", "push", "repository_dispatch"};

Result<bool> may_write(const Api& api, const std::string& login) {
  if (login.empty()) return false;
  const std::string path = fmt::format("/collaborators/{}/permission", url_encoded(login));
  const Response response = TRY(api.request("GET", path));
  if (response.status == 404) return false;
  return has({"admin", "write"}, text_at(response.ok() ? response.body : TRY(api.call("GET", path)), "/permission"));
}

std::string why_ignored(const WorkflowEvent& event, const Inputs& inputs) {
  const Json& payload = event.payload;
  const std::string action = text_at(payload, "/action");
  if (event.name.starts_with("pull_request")) return "a pull request starts only verify";
  if (event.name == "issue_comment") {
    const std::string comment = text_at(payload, "/comment/body");
    if (text_at(payload, "/sender/type") == "Bot" || comment.starts_with(kMarker)) return "the comment is a bot's";
    if (action != "created" || !command_in(comment)) return "it is no new comment that starts with /regreen";
  }
  // If the workflow passes issue-number, it has already selected the issue, so no label is required.
  const std::string label = text_at(payload, "/label/name");
  if (event.name == "issues" && inputs.issue_number.empty() && label != "regreen" && recipe_of_label(label).empty())
    return "the label is not regreen's";
  return "";
}

Result<> read_pull_request(const Api& api, const WorkflowEvent& event, Trigger& trigger) {
  const Json pull = TRY(api.call("GET", fmt::format("/pulls/{}", trigger.conversation)));
  trigger.branch = text_at(pull, "/head/ref");
  trigger.base = text_at(pull, "/base/ref");
  if (text_at(pull, "/head/repo/full_name") != api.server().repository)
    trigger.ignored = "the pull request is from a fork";
  if (text_at(pull, "/state") != "open") trigger.ignored = "the pull request is closed";
  if (trigger.branch == text_at(event.payload, "/repository/default_branch"))
    trigger.ignored = "regreen does not push to the default branch";
  trigger.issue = issue_of_branch(trigger.branch);
  return {};
}

}  // namespace

Result<Trigger> read_trigger(const Api& api, const WorkflowEvent& event, const Inputs& inputs) {
  const Json& payload = event.payload;
  Trigger trigger{.ignored = why_ignored(event, inputs)};
  const std::string sender = text_at(payload, "/sender/login");
  trigger.lacks_access = trigger.ignored.empty() && !has(kTrustedEvents, event.name) && !TRY(may_write(api, sender));
  if (trigger.lacks_access) trigger.ignored = fmt::format("{} may not write to this repository", sender);
  if (!trigger.ignored.empty()) return trigger;

  const std::int64_t of_event = number_at(payload, "/issue/number");
  trigger.issue = of_event;
  if (!inputs.issue_number.empty() && event.name != "issue_comment" &&
      !Regex(R"(#?(\d+))").matches(inputs.issue_number, &trigger.issue))
    return fail(ErrorKind::usage, "issue-number must be a number, not '{}'", inputs.issue_number);
  trigger.conversation = trigger.issue;
  if (event.name == "issue_comment") {
    trigger.command = command_in(text_at(payload, "/comment/body"));
    trigger.comment = number_at(payload, "/comment/id");
    if (payload.contains("/issue/pull_request"_json_pointer)) TRY(read_pull_request(api, event, trigger));
  }
  // Prefer the payload, which has the issue's text as it was when the event (such as labelling) happened. The issue's
  // author may have edited the text since.
  const Json issue = trigger.issue == 0          ? Json::object()
                     : trigger.issue == of_event ? payload.at("issue")
                                                 : TRY(api.call("GET", fmt::format("/issues/{}", trigger.issue)));
  trigger.body = text_at(issue, "/body");

  Strings recipes = {recipe_in(trigger.body), recipe_of_label(text_at(payload, "/label/name"))};
  for (const auto& label : issue.value("labels", Json::array()))
    recipes.push_back(recipe_of_label(text_at(label, "/name")));
  append(recipes, {inputs.recipe, test_prof_recipe()});
  std::erase(recipes, "");
  trigger.recipe = recipes.front();
  return trigger;
}

Result<Strings> earlier_commands(const Api& api, const std::vector<std::int64_t>& numbers, std::int64_t comment) {
  std::map<std::string, bool> writers;
  std::map<std::int64_t, std::string> by_id;
  for (const std::int64_t number : numbers) {
    for (const auto& earlier :
         number != 0 ? TRY(api.list(fmt::format("/issues/{}/comments", number))) : Json::array()) {
      const auto command = command_in(text_at(earlier, "/body"));
      const std::string login = text_at(earlier, "/user/login");
      if (!command || text_at(earlier, "/user/type") == "Bot" || (comment != 0 && number_at(earlier, "/id") >= comment))
        continue;
      if (!writers.contains(login)) writers[login] = TRY(may_write(api, login));
      if (writers[login]) by_id[number_at(earlier, "/id")] = *command;
    }
  }
  Strings commands;
  for (const auto& [id, command] : by_id) commands.push_back(command);
  return commands;
}

}  // namespace regreen::github
