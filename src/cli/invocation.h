#pragma once

#include <optional>
#include <string>

#include "base/text.h"
#include "github/inputs.h"
#include "workspace/project.h"

namespace regreen {

// A command line, with settings filled in where it is silent.
struct Invocation {
  std::string command;  // empty where help or the version was asked for, and has been printed
  Strings arguments;    // as given, with each flag as one word
  Project project;
  bool json = false;

  // Whether the project's regreen.toml counts as the user's own. If not, `untrusted` names the settings taken from it.
  bool trusts_project = false;
  Strings untrusted;

  std::string recipe = "fix";
  Strings files;
  std::string test, holdout;
  Strings allow, checks;
  std::optional<double> timeout;
  std::string base = "HEAD";
  bool profile = false;
  bool no_rules = false;
  bool no_source_edits = false;
  Strings corpus;
  bool yes = false;

  std::string model, base_url, agent;
  std::string protocol = "tools";
  std::string prompt, example;
  int max_attempts = 5;
  int restarts = 2;
  std::optional<int> max_requests;
  std::optional<double> max_cost;  // infinite for `none`
  std::optional<int> max_failures;
  std::string price;

  std::string workspace = "auto";
  Strings pass_env, expose;
  bool dry_run = false;

  int jobs = 1;
  std::optional<int> test_jobs;
  std::string shard;

  std::string run, target, replay;
  bool retry = false;
  std::size_t keep = 20;
  std::string html, markdown;
  std::string new_recipe;
  bool for_github = false;
  std::string action = "OWNER/regreen@main";

  struct Evaluation {
    Strings models, agents, prompts, protocols;
    Strings only;
    int repeats = 1;
    std::string baseline, add;
  } eval;

  github::Inputs github;
  std::string api_key, results;
};

// A workflow runs in its own repository, and there the project's settings need trust only to be given a key.
enum class Caller { user, workflow };

// For the project that the current folder is in, unless another is given.
Result<Invocation> read_invocation(const Strings& arguments, const std::optional<Project>& project = {},
                                   Caller caller = Caller::user);

// Flags go by their names, without dashes. The name "" stands for the words that are no flags.
Strings without_flags(Strings arguments, const Strings& flags);
Strings only_flags(Strings arguments, const Strings& flags);

// `arguments`, with `flags` in place of those of the same names. Paths in these keep their meaning in any folder.
Strings with_flags(const Strings& arguments, const Strings& flags);

// Those of `flags` that mean something to `command`.
Strings flags_taken_by(const std::string& command, Strings flags);

// An earlier command, with the flags of a later one in place of its own. This process moves to its folder.
Result<Invocation> read_again(const Strings& earlier, const fs::path& folder, const Invocation& later);

}  // namespace regreen
