#include "github/checkout.h"

#include <algorithm>

#include "base/process.h"
#include "base/regex.h"
#include "base/secrets.h"
#include "github/signed_commits.h"

namespace regreen::github {
namespace {

constexpr std::string_view kTrailer = "Regreen: ";
constexpr int kHistoryFetched = 500;

// The token stays out of the command line, and out of every file.
constexpr const char* kHelper = R"(!f() { echo username=x-access-token; echo "password=$REGREEN_GIT_TOKEN"; }; f)";

// "Fixes #1" in a commit's message would close that issue.
std::string inert(const std::string& json) {
  return replace_all(replace_all(json, "#", R"(\u0023)"), "@", R"(\u0040)");
}

}  // namespace

Result<std::unique_ptr<Checkout>> Checkout::open(const Project& project, const Server& server) {
  std::unique_ptr<Checkout> checkout(new Checkout(project, server));
  TRY(project.check_repository());
  if (!checkout->git({"rev-parse", "HEAD"}))
    return fail(ErrorKind::usage, "there is no repository here; run actions/checkout first");
  TRY(checkout->put_credentials_away());
  return checkout;
}

Checkout::~Checkout() {
  if (!start_.empty()) std::ignore = git({"checkout", "-q", start_, "--"});
  for (const auto& [name, value] : settings_) std::ignore = git({"config", "--local", "--add", name, value});
  for (const auto& [path, text] : credential_files_) std::ignore = write_file(path, text);
}

Result<std::string> Checkout::git(const Strings& arguments, bool with_token) const {
  Command command{
      {"git", "--literal-pathspecs", "-c", "core.hooksPath=/dev/null", "-c", "commit.gpgSign=false", "-c",
       "user.name=github-actions[bot]", "-c", "user.email=41898282+github-actions[bot]@users.noreply.github.com"},
      {{"GIT_TERMINAL_PROMPT", "0"}},
      project_.root};
  if (with_token) {
    append(command.arguments,
           {"-c", "credential.helper=", "-c", fmt::format("credential.{}.helper={}", server_.web_url, kHelper)});
    command.environment["REGREEN_GIT_TOKEN"] = server_.token;
  }
  append(command.arguments, arguments);
  return std::string(trim(TRY(output_of(command))));
}

Result<> Checkout::put_credentials_away() {
  const std::string found =
      git({"config", "--local", "--get-regexp", R"(^(http\..*extraheader|includeif\..*\.path)$)"}).value_or("");
  for (const auto& line : split(found, '\n')) {
    std::string name, value;
    if (Regex(R"((http\.\S*) (.*))").matches(line, &name, &value)) {
      settings_.emplace_back(name, value);
      std::ignore = git({"config", "--local", "--unset-all", name});
    } else if (Regex(R"(.*\.path (.*git-credentials.*))").matches(line, &value) && is_file(value) &&
               !credential_files_.contains(value)) {
      credential_files_[value] = TRY(read_file(value));
      TRY(write_file(value, ""));
    }
  }
  return {};
}

Result<bool> Checkout::has_branch(const std::string& name) const {
  return !TRY(git({"ls-remote", "--heads", "origin", "refs/heads/" + name}, true)).empty();
}

Result<std::string> Checkout::fetch(const std::string& revision) const {
  Strings arguments = {"fetch", "-q", "--no-tags", "--no-recurse-submodules"};
  if (TRY(git({"rev-parse", "--is-shallow-repository"})) == "true")
    arguments.push_back(fmt::format("--depth={}", kHistoryFetched));
  append(arguments, {"origin", "--end-of-options", revision});
  TRY(git(arguments, true));
  return git({"rev-parse", "FETCH_HEAD^{commit}"});
}

Result<std::string> Checkout::fork_point(const std::string& revision) const {
  const std::string theirs = TRY(fetch(revision));
  // A shallow checkout lacks the history that joins them.
  if (!git({"merge-base", theirs, "HEAD"})) std::ignore = fetch(TRY(git({"rev-parse", "HEAD"})));
  return git({"merge-base", theirs, "HEAD"}).value_or(theirs);
}

Result<> Checkout::switch_to(const std::string& branch, const std::string& base, const std::string& commit) {
  branch_ = branch;
  pushed_ = base_commit_ = TRY(fetch("refs/heads/" + base));
  if (!commit.empty() || TRY(has_branch(branch)))
    pushed_ = TRY(fetch(commit.empty() ? "refs/heads/" + branch : commit));
  const auto on_branch = git({"symbolic-ref", "--short", "-q", "HEAD"});
  start_ = on_branch ? *on_branch : TRY(git({"rev-parse", "HEAD"}));
  TRY(git({"checkout", "-q", "--detach", pushed_}));
  return {};
}

Result<std::vector<Checkout::Commit>> Checkout::own_commits() const {
  std::vector<Commit> commits;
  const std::string log =
      TRY(git({"log", "--reverse", "--first-parent", fmt::format("--grep=^{}", kTrailer),
               "--format=%H %(trailers:key=Regreen,valueonly,separator=%x20)", base_commit_ + "..HEAD"}));
  for (const auto& line : split(log, '\n')) {
    Commit commit{line.substr(0, line.find(' ')), parse_json(line.substr(line.find(' ') + 1))};
    if (text_at(commit.note, "/branch") == branch_) commits.push_back(std::move(commit));
  }
  return commits;
}

Result<std::optional<IssueRequest>> Checkout::recorded_commission() const try {
  std::optional<IssueRequest> latest;
  for (const auto& [id, note] : TRY(own_commits())) {
    if (note.contains("recipe"))
      latest =
          IssueRequest{text_at(note, "/recipe"), note.at("paths").get<Strings>(), note.at("wishes").get<Strings>()};
  }
  return latest;
} catch (const Json::exception&) {
  return std::nullopt;  // someone has reworded it
}

Result<Strings> Checkout::targets() const {
  Strings targets;
  for (const auto& [id, note] : TRY(own_commits())) {
    std::erase(targets, text_at(note, "/target"));
    if (!note.contains("reverts")) targets.push_back(text_at(note, "/target"));
  }
  return targets;
}

Result<> Checkout::commit_with_note(const std::string& subject, const Strings& paths, Json note) {
  note["branch"] = branch_;
  const std::string message = fmt::format("{}\n\n{}{}", replace_all(excerpt(subject, 200), "#", "_"), kTrailer,
                                          inert(to_text(redact_json(note))));
  Strings arguments = {"commit", "-q", "--allow-empty", "--only", "-m", message, "--"};
  append(arguments, paths);
  TRY(git(arguments));
  return {};
}

Result<> Checkout::commit(const std::string& subject, const std::string& target, const Strings& paths,
                          const IssueRequest& commission) {
  Strings arguments = {"add", "--force", "--all", "--"};
  append(arguments, paths);
  TRY(git(arguments));
  Json note = {{"target", target}};
  if (TRY(recorded_commission()) != commission)
    note.update(
        {{"recipe", commission.recipe}, {"paths", commission.paths}, {"wishes", commission.extra_instructions}});
  return commit_with_note(subject, paths, note);
}

Result<bool> Checkout::revert(const std::string& target) {
  Strings ids;
  for (const auto& [id, note] : TRY(own_commits())) {
    if (text_at(note, "/target") != target) continue;
    ids.insert(ids.begin(), id);
    if (note.contains("reverts")) ids.clear();
  }
  Strings arguments = {"revert", "--no-commit"};
  append(arguments, ids);
  if (!git(arguments)) {
    std::ignore = git({"revert", "--abort"});
    return false;
  }
  const Strings paths = split(TRY(git({"diff", "--cached", "--name-only", "--no-renames", "-z"})), '\0');
  TRY(git({"revert", "--quit"}));
  TRY(commit_with_note("regreen: take back " + target, paths, {{"target", target}, {"reverts", ids}}));
  return true;
}

Result<std::string> Checkout::copy_commits_to_branch() const {
  const Api api(server_);
  std::string tip = pushed_;
  for (const auto& id : split(TRY(git({"rev-list", "--reverse", pushed_ + "..HEAD"})), '\n')) {
    const std::string message = TRY(git({"log", "-1", "--format=%B", id}));
    // The push has brought this tree too, but GitHub is reported not to take such a tree for a signed commit.
    const std::string changes = TRY(git({"diff-tree", "-r", "-z", "--no-renames", id + "~", id}));
    const std::string tree = TRY(create_tree(api, TRY(git({"rev-parse", id + "~^{tree}"})), changes));
    if (tree != TRY(git({"rev-parse", id + "^{tree}"})))
      return fail(ErrorKind::environment, "GitHub has made a tree that differs from the verified change");
    tip = TRY(create_signed_commit(api, message, tree, tip));
  }
  const bool exists = TRY(has_branch(branch_));
  TRY((exists ? advance_branch : create_branch)(api, branch_, tip));
  return tip;
}

// git uploads the files, which saves an API request for each. The temporary ref is no branch, so it starts no workflow
// and needs no signatures.
Result<std::string> Checkout::push_signed() const {
  const std::string temporary_ref = "refs/regreen/" + TRY(git({"rev-parse", "HEAD"}));
  TRY(git({"push", "-q", "origin", "HEAD:" + temporary_ref}, true));
  Result<std::string> tip = copy_commits_to_branch();
  std::ignore = git({"push", "-q", "origin", ":" + temporary_ref}, true);
  return tip;
}

Result<> Checkout::rebase_onto(const std::string& theirs) {
  const auto files_changed = [&](const std::string& until) {
    return git({"diff", "--name-only", "-z", pushed_, until}).map([](const std::string& names) {
      return split(names, '\0');
    });
  };
  const Strings ours = TRY(files_changed("HEAD"));
  for (const auto& path : TRY(files_changed(theirs))) {
    if (has(ours, path))
      return fail(ErrorKind::environment,
                  "Someone has pushed a change to `{}` meanwhile, so regreen's was not pushed. Say `/regreen retry`.",
                  path);
  }
  TRY(git({"rebase", "-q", "--autostash", "--onto", theirs, pushed_}));
  pushed_ = theirs;
  return {};
}

Result<> Checkout::push() {
  Result<std::string> tip = push_signed();
  if (!tip) {
    const std::string theirs = TRY(has_branch(branch_)) ? TRY(fetch("refs/heads/" + branch_)) : pushed_;
    if (theirs == pushed_) return tl::unexpected(tip.error());
    TRY(rebase_onto(theirs));
    tip = TRY(push_signed());
  }
  pushed_ = TRY(fetch(*tip));
  TRY(git({"reset", "-q", "--soft", pushed_}));
  return {};
}

}  // namespace regreen::github
