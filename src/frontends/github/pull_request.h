#pragma once

#include <map>

#include "frontends/github/api.h"

namespace regreen::github {

// The pull request of one branch. regreen owns one block of its body, with a section for each target.
class PullRequest {
 public:
  struct Spec {
    std::string branch, base, title;
    std::int64_t issue = 0;
  };

  PullRequest(const Api& api, Spec spec) : api_(api), spec_(std::move(spec)) {}

  // Its number, or 0 if there is none yet.
  Result<std::int64_t> look_up();

  // An empty text takes the section away.
  void set_section(const std::string& target, const std::string& markdown);

  // For after a push. A new one is a draft where the repository has those.
  Result<> open();

  // Writes the sections. A draft of regreen's own is marked ready, unless a person has yet to do something.
  Result<> finish(bool is_ready);

  std::int64_t number() const { return number_at(pull_, "/number"); }
  std::string url() const { return text_at(pull_, "/html_url"); }

  // Where it is, or how to open it where workflows may not. Empty if there is none.
  std::string location_text() const;

 private:
  Result<std::optional<Json>> find() const;
  std::string body_from(const std::string& old) const;

  const Api& api_;
  Spec spec_;
  std::map<std::string, std::string> sections_;  // by the hash of a target
  Json pull_;
  bool is_forbidden_ = false;
};

}  // namespace regreen::github
