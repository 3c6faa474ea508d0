#include "github/hub.h"

namespace regreen {
namespace {

Json account_of(const std::string& login) {
  return {{"login", login}, {"type", login.ends_with("[bot]") ? "Bot" : "User"}};
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const WorkflowJob& job) { return stream << job.log; }

Hub::Hub(const FileTexts& files) : Sandbox(files) {
  commit();
  shell("git branch -M main && git clone -q --bare . ../club.git && git remote add origin ../club.git");
  Command command = regreen_command(*this, {root().parent_path() / "club.git", kToken});
  command.arguments.insert(command.arguments.begin(), {"node", source_folder() / "tests/github/stand_in/main.js"});
  stand_in_ = must(Process::start(command, Process::Streams::interactive));
}

void Hub::send(const Json& request) {
  must(stand_in_->send(to_text(request) + "\n"));
  state_ = Json::parse(must(stand_in_->read_line(Seconds(280))));
}

void Hub::set(const std::string& name, const Json& value) { send({{"set", {{name, value}}}}); }

WorkflowJob Hub::run(const std::string& event, Json payload, const ActionInputs& inputs, const std::string& ref) {
  payload["repository"] = {{"full_name", "acme/club"}, {"default_branch", "main"}};
  send({{"job", {{"event", event}, {"payload", payload}, {"inputs", inputs}, {"ref", ref}}}});
  return last_job();
}

WorkflowJob Hub::release(const std::string& tag) {
  send({{"release", {{"tag", tag}}}});
  return last_job();
}

WorkflowJob Hub::last_job() const {
  const Json& job = state_.at("job");
  EXPECT_EQ(to_text(state_.at("violations")), "[]");
  EXPECT_THAT(to_text(job) + to_text(state_.at("calls")), AllOf(Not(HasSubstr(kToken)), Not(HasSubstr(kKey))));
  return {job.at("status"), job.at("log"), job.at("summary"), job.at("outputs"), job.at("checkout").get<std::string>()};
}

WorkflowJob Hub::label(const std::string& body, const ActionInputs& inputs, const std::string& name,
                       const std::string& sender) {
  const Json label = {{"name", name}};
  const Json issue = {{"number", kIssue}, {"body", body}, {"labels", Json::array({label})}};
  set("issue", issue);
  return run("issues", {{"action", "labeled"}, {"label", label}, {"issue", issue}, {"sender", account_of(sender)}},
             inputs);
}

void Hub::remark(int number, const std::string& body, const std::string& sender) {
  send({{"comment", {{"number", number}, {"body", body}, {"user", account_of(sender)}}}});
}

WorkflowJob Hub::comment(int number, const std::string& body, const ActionInputs& inputs, const std::string& sender) {
  remark(number, body, sender);
  const Json issue = number == kIssue ? state_.at("issue") : Json{{"number", number}, {"pull_request", Json::object()}};
  const Json comment = state_.at("comments").back();
  return run("issue_comment",
             {{"action", "created"}, {"comment", comment}, {"issue", issue}, {"sender", account_of(sender)}}, inputs);
}

Strings Hub::said_on(int number) const {
  Strings bodies;
  for (const auto& comment : state_.at("comments")) {
    if (comment["number"] == number && comment["user"]["type"] == "Bot") bodies.push_back(comment["body"]);
  }
  return bodies;
}

std::vector<Json> Hub::bodies_sent(const std::string& operation) const {
  std::vector<Json> bodies;
  for (const auto& call : state_.at("calls")) {
    if (call["id"] == operation) bodies.push_back(call.value("body", Json()));
  }
  return bodies;
}

std::string Hub::last_prompt() const {
  const Json& prompts = state_.at("prompts");
  return prompts.empty() ? "" : prompts.back().at("text").get<std::string>();
}

std::string Hub::origin(const std::string& git_arguments) const { return shell("git -C ../club.git " + git_arguments); }

std::string Hub::pushed(const std::string& path, const std::string& branch) const {
  return origin(fmt::format("show '{}:{}'", branch, path));
}

Strings Hub::branches() const { return split(origin("branch --format='%(refname:short)'"), '\n'); }

std::string pushing(const std::string& edit, const std::string& branch) {
  return fmt::format(
      "(git fetch -q origin {1} || git fetch -q origin main) && git checkout -q FETCH_HEAD && {0} && git add -A && "
      "git -c user.name=dev -c user.email=dev@example.invalid commit -qm 'By hand' && "
      "git push -q origin HEAD:refs/heads/{1}",
      edit, branch);
}

FileTexts notes(const std::string& check) {
  FileTexts files = {{"regreen.toml", "protocol = 'text'\n"},
                     {"recipe/recipe.toml", fmt::format("files = ['notes/*']\nmatch = 'old'\nprompt = 'Say new.'\n"
                                                        "rewrite = 'sed -i s/old/new/ {{file}}'\nchecks = ['{}']\n",
                                                        check)}};
  for (const std::string name : {"a", "b", "c"}) files["notes/" + name + ".txt"] = note(name, "old");
  return files;
}

std::string note(const std::string& name, const std::string& word) {
  return fmt::format("note {}\nthe {} way\n", name, word);
}

std::string note_form(const std::string& paths, const std::string& instructions) {
  return replace_all(
      fmt::format("### Recipe\n\nrecipe\n\n### Paths\n\n{}\n\n### Instructions\n\n{}", paths, instructions), "\n",
      "\r\n");
}

std::string rewritten(const std::string& text, const std::string& thought) {
  return thought + "\n__BEGIN__\n" + text + "__END__\n";
}

}  // namespace regreen
