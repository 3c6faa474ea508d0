#include "app/options.h"

namespace regreen::app {

// A stored request lists its options in this order.
const std::vector<OptionSpec>& option_specs() {
  constexpr const char* kWorkspace = "Where tests run";
  constexpr const char* kModel = "The model";
  constexpr const char* kManyFiles = "Many files";
  constexpr const char* kCompare = "What to compare";
  using O = Options;
  static const std::vector<OptionSpec> specs = {
      {"model", &O::models, "PROVIDER/NAME", "A model, or none; {case} is filled in", kCompare},
      {"agent", &O::agents, "CMD", "A coding agent", kCompare},
      {"prompt", &O::prompts, "FILE", "Instructions, or built-in for regreen's own", kCompare},
      {"protocol", &O::protocols, "KIND", "tools or text", kCompare},
      {"only", &O::case_globs, "GLOB", "Only the cases with a matching name"},
      {"repeat", &O::repeats, "N", "Runs of each case by each variant (1)", "", {1, 1000}},
      {"baseline", &O::baseline, "FILE", "What --json printed earlier; fail on a regression"},
      {"html", &O::html, "FILE", "Write a page with a plot and the transcripts"},

      {"test", &O::test, "CMD", "The shell command that runs the tests; by default, the project's usual one"},
      {"base", &O::base, "REV", "The branch or commit to compare with; see below for the default"},
      {"profile", &O::profile, "", "Rank the specs by what there is to gain, and change nothing"},
      {"no-rules", &O::no_rules, "", "Leave everything to the model"},
      {"no-source-edits", &O::no_source_edits, "", "Do not let components gain even a data-testid"},
      {"yes", &O::yes, "", "Do not pause for the variations to be reviewed"},
      {"corpus", &O::corpus, "PATH", "A folder of real code to try the codemod on"},
      {"holdout", &O::holdout, "CMD", "More tests that must pass, and that the model never sees"},
      {"leave-out", &O::leave_out, "TEST", "A test that fails already, and need not pass"},
      {"allow", &O::allow, "GLOB", "More files that may be edited"},
      {"check", &O::checks, "CMD", "Another command that must pass, such as a linter"},
      {"timeout", &O::timeout, "SECONDS", "For one run of the tests; by default it follows from the first", "", {0.1}},

      {"workspace", &O::isolation, "KIND", "auto (the default), overlay, copy or in-place", kWorkspace},
      {"pass-env", &O::pass_env, "NAME", "Let a hidden variable through", kWorkspace},
      {"expose", &O::expose, "PATH", "Let a hidden or read-only path through", kWorkspace},
      {"trust-project", &O::trust_project, "", "Treat the project's regreen.toml as your own settings"},

      {"model", &O::model, "PROVIDER/NAME",
       "anthropic/, openai/, openrouter/, gemini/, ollama/ or compat/ and a name; replay/FILE; or none", kModel},
      {"base-url", &O::base_url, "URL", "The model's server", kModel},
      {"agent", &O::agent, "CMD",
       "A coding agent to propose instead: it gets the prompt on stdin, and {file} filled in", kModel},
      {"protocol", &O::protocol, "KIND", "tools (the default), or text for a model that cannot call tools", kModel},
      {"prompt", &O::prompt, "FILE", "Instructions to use in place of regreen's", kModel},
      {"example", &O::example, "FILE", "An example diff to use in place of regreen's", kModel},
      {"max-attempts", &O::max_attempts, "N", "Judged changes in one conversation (5)", kModel, {1}},
      {"restarts", &O::restarts, "N", "Fresh conversations after the first (2)", kModel},
      {"max-requests", &O::max_requests, "N", "A hard cap on the whole run", kModel},
      {"max-cost", &O::max_cost, "USD", "A hard cap on the whole run, or none (5)", kModel, {.allows_none = true}},
      {"max-failures", &O::max_failures, "N", "Stop after N tasks in a row with no progress; 0 for never (5)", kModel},
      {"price", &O::price, "IN,OUT", "US dollars for a million tokens, for a model whose price is not known", kModel},
      {"dry-run", &O::dry_run, "", "Judge and show the diff, and change nothing"},

      {"jobs", &O::jobs, "N", "Tasks at once (1)", kManyFiles, {1, 256}},
      {"test-jobs", &O::test_jobs, "N", "Test runs at once; by default, as many as there are cores", kManyFiles, {1}},
      {"shard", &O::shard, "I/N", "Do only the I-th of N parts, for regreen merge", kManyFiles},
  };
  return specs;
}

}  // namespace regreen::app
