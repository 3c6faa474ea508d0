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

  // Opens the pull request unless it exists, as a draft if the repository supports drafts. Call it after a push.
  Result<> open();

  // Writes the sections to the body. If `is_ready`, marks a draft that regreen opened as ready for review.
  Result<> finish(bool is_ready);

  std::int64_t number() const { return number_at(pull_, "/number"); }
  std::string url() const { return text_at(pull_, "/html_url"); }

  // A sentence that names the pull request, or a link to open it by hand if workflows may not. Otherwise empty.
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
