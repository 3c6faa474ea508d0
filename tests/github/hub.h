#pragma once

// The repository acme/club on a stand-in for GitHub, with its issue 7. Its first pull request is 8.

#include "cli/program.h"

namespace regreen {

constexpr int kIssue = 7;
constexpr int kPull = 8;
inline const std::string kToken = "placeholder-token-0451";
inline const std::string kKey = "placeholder-key-1138";
inline const std::string kBranch = "regreen/issue-7";

using ActionInputs = std::map<std::string, std::string>;

struct WorkflowJob {
  int status = 0;
  std::string log, summary;
  std::map<std::string, std::string> outputs;
  fs::path checkout;
};

std::ostream& operator<<(std::ostream& stream, const WorkflowJob& job);

// The sandbox is a person's clone. No job may break the API's description or show a secret.
class Hub : public Sandbox {
 public:
  explicit Hub(const FileTexts& files);

  // stand_in/server.js and operations.js show what there is to set.
  void set(const std::string& name, const Json& value);
  const Json& state() const { return state_; }

  WorkflowJob run(const std::string& event, Json payload, const ActionInputs& inputs, const std::string& ref = "main");
  WorkflowJob label(const std::string& body, const ActionInputs& inputs = {}, const std::string& name = "regreen",
                    const std::string& sender = "dev");
  WorkflowJob comment(int number, const std::string& body, const ActionInputs& inputs = {},
                      const std::string& sender = "dev");

  // The job of release.yml, in acme/regreen.
  WorkflowJob release(const std::string& tag);

  // A comment for which no job runs.
  void remark(int number, const std::string& body, const std::string& sender);

  Json pull() const { return state_.at("pulls").at(0); }
  std::string pull_body() const { return pull().at("body"); }
  Strings said_on(int number) const;  // by regreen
  std::vector<Json> bodies_sent(const std::string& operation) const;
  std::string last_prompt() const;

  std::string origin(const std::string& git_arguments) const;
  std::string pushed(const std::string& path, const std::string& branch = kBranch) const;
  Strings branches() const;

 private:
  void send(const Json& request);
  WorkflowJob last_job() const;

  std::unique_ptr<Process> stand_in_;
  Json state_;
};

// A shell command with which a person commits what `edit` does to a branch, and pushes it.
std::string pushing(const std::string& edit, const std::string& branch = kBranch);

// Notes a, b and c, and a recipe that turns the word "old" in them into "new".
FileTexts notes(const std::string& check = "test -s {file}");
std::string note(const std::string& name, const std::string& word);
std::string note_form(const std::string& paths, const std::string& instructions = "_No response_");

// A model's reply with a whole file.
std::string rewritten(const std::string& text, const std::string& thought = "");

}  // namespace regreen
