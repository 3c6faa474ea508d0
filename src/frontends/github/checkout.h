#pragma once

#include <set>

#include "base/process.h"
#include "frontends/github/api.h"
#include "frontends/github/issue_request.h"

namespace regreen::github {

// The workflow's checkout and its remote. Only fetches and pushes get the token. While this object lives, the copy of
// the token that actions/checkout left on disk is hidden, and afterwards the checkout is back where it was.
//
// commit() and push() touch neither the working tree, the index nor HEAD, so they may run while tests do.
class Checkout {
 public:
  static Result<std::unique_ptr<Checkout>> open(const Project& project, const Server& server);
  Checkout(const Checkout&) = delete;
  ~Checkout();

  Result<bool> has_branch(const std::string& name) const;

  // The commit at which what is checked out parts from `revision` of the remote.
  Result<std::string> fork_point(const std::string& revision) const;

  // Checks out `commit` if given, or else the remote's `branch`, or else `base` if that branch does not exist yet.
  Result<> switch_to(const std::string& branch, const std::string& base, const std::string& commit);

  // The issue's request, from the latest of regreen's commits that records one.
  Result<std::optional<IssueRequest>> recorded_request() const;

  // The targets that regreen has changed on the branch, and not taken back.
  Result<Strings> targets() const;

  // The latest commit for the branch, pushed or not.
  const std::string& tip() const { return tip_; }

  // Commits the content in `change`, whatever the working tree holds by now.
  Result<> commit(const std::string& subject, const std::string& target, const ChangeSet& change,
                  const IssueRequest& request);

  // Reverts regreen's own commits for a target with a new commit, in the working tree too, so it must come before any
  // commit() or push(). Does nothing and gives false if a person has changed those lines since.
  Result<bool> revert(const std::string& target);

  // Replaces the new commits with copies that GitHub has signed, and moves the remote's branch to those, never by
  // force. Commits that a person has pushed meanwhile go underneath, unless they touch the same files.
  Result<> push();

 private:
  struct Commit {
    std::string id;
    Json note;
  };

  Checkout(Project project, Server server) : project_(std::move(project)), server_(std::move(server)) {}

  Result<std::string> git(const Strings& arguments, bool with_token = false) const;
  Command git_command(const Strings& arguments, bool with_token = false) const;
  Result<std::string> git_in(const fs::path& scratch, const Strings& arguments) const;
  Result<std::string> fetch(const std::string& revision) const;  // gives the commit
  Result<> hide_credentials();
  Result<std::vector<Commit>> own_commits() const;  // the oldest first
  std::string message_with_note(const std::string& subject, Json note) const;
  Result<> check_not_changed_by_others(const std::string& path) const;
  Result<std::string> cherry_pick(const std::string& commit, const std::string& parent) const;
  Result<std::string> push_signed() const;  // gives the branch's new tip
  Result<std::string> copy_commits_to_branch() const;
  Result<> rebase_onto(const std::string& theirs);

  Project project_;
  Server server_;
  std::vector<std::pair<std::string, std::string>> settings_;  // git settings removed by hide_credentials()
  std::map<fs::path, std::string> credential_files_;
  std::string start_;  // the branch or commit that was checked out
  std::string branch_;
  std::string base_commit_;
  std::string pushed_;  // the last commit that the remote is known to have
  std::string tip_;
  std::set<std::string> landed_paths_;       // where the working tree differs from HEAD
  std::set<std::string> changed_by_others_;  // paths that others have pushed changes to since switch_to()
};

}  // namespace regreen::github
