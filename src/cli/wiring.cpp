#include "cli/wiring.h"

#include <cmath>
#include <cstdio>

#include "base/regex.h"
#include "report/style.h"
#include "testing/run_tests.h"
#include "workspace/landing.h"

namespace regreen {
namespace {

Result<std::optional<Price>> given_price(const std::string& text) {
  if (text.empty()) return std::nullopt;
  double input = 0;
  double output = 0;
  if (!Regex(R"(([\d.]+), *([\d.]+))").matches(text, &input, &output)) {
    return fail(ErrorKind::usage, "--price needs two amounts, such as 3,15, not '{}'", text);
  }
  return Price{input, input, input, output};
}

Result<Content> text_from(const Project& project, const std::string& file) {
  return file.empty() ? Content() : TRY(read_text(project.folder / file));
}

}  // namespace

Strings secret_variables() {
  Strings names = key_variables();
  append(names, {"GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "ACTIONS_RUNTIME_TOKEN",
                 "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "REGREEN_ACTION_KEY", "CLAUDE_API_KEY"});
  return names;
}

WorkspaceOptions workspace_options(const Invocation& invocation) {
  WorkspaceOptions options{.hidden_variables = secret_variables()};
  for (const auto& path : invocation.expose) options.exposed_paths.push_back(briefly(invocation.project.folder / path));
  // Through these files a test could steer the later steps of a workflow.
  append(options.hidden_variables,
         {"GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE", "GITHUB_STEP_SUMMARY"});
  std::erase_if(options.hidden_variables, [&](const auto& name) { return has(invocation.pass_env, name); });
  options.runs_model_code = invocation.command != "verify" && !invocation.profile &&
                            (model_name(invocation) != "none" || !invocation.agent.empty());
  for (const Isolation isolation : {Isolation::overlay, Isolation::copy, Isolation::in_place}) {
    if (name_of(isolation) == invocation.workspace) options.isolation = isolation;
  }
  return options;
}

std::string model_name(const Invocation& invocation) {
  return invocation.model.empty() ? default_model() : invocation.model;
}

Result<std::unique_ptr<Model>> model_for(const Invocation& invocation,
                                         std::function<void(const std::string&)> on_notice) {
  const std::string name = model_name(invocation);
  const bool has_cost_cap = invocation.max_cost && std::isfinite(*invocation.max_cost);
  if (!invocation.agent.empty() && has_cost_cap) {
    return fail(
        ErrorKind::usage,
        "--max-cost cannot hold, since an agent's spending is not known; give --max-cost none, and cap its runs "
        "with --max-requests");
  }
  if (name == "none" || !invocation.agent.empty()) return nullptr;
  const auto price = TRY(given_price(invocation.price));
  auto model = TRY(open_model({.name = name,
                               .base_url = invocation.base_url,
                               .price = price,
                               .on_notice = std::move(on_notice),
                               .base_url_is_untrusted = has(invocation.untrusted, "base-url"),
                               .price_is_untrusted = has(invocation.untrusted, "price")}));
  if (has_cost_cap && !model->price(0)) {
    return fail(ErrorKind::usage,
                "--max-cost cannot hold, since the price of {} is not known; give --price (0,0 if it is free), or "
                "--max-cost none and --max-requests",
                name);
  }
  return model;
}

Result<std::string> test_command(const Invocation& invocation) {
  if (!trim(invocation.test).empty()) return invocation.test;
  if (auto usual = TRY(usual_test_command(invocation.project.folder))) return std::move(*usual);
  return fail(ErrorKind::usage, "there is no telling how this project's tests run; give the command with --test");
}

Result<RecipeOptions> recipe_options(const Invocation& invocation) {
  const std::string test = invocation.recipe == "fix" ? TRY(test_command(invocation)) : invocation.test;
  const auto prompt = TRY(text_from(invocation.project, invocation.prompt));
  const auto example = TRY(text_from(invocation.project, invocation.example));
  return RecipeOptions{
      .recipe = invocation.recipe,
      .files = invocation.files,
      .allow = invocation.allow,
      .test = test,
      .holdout = invocation.holdout,
      .checks = invocation.checks,
      .timeout = invocation.timeout ? std::optional(Seconds(*invocation.timeout)) : std::nullopt,
      .prompt = prompt,
      .example = example,
      .no_source_edits = invocation.no_source_edits,
      .corpus = invocation.corpus,
      .skips_review = invocation.yes,
  };
}

Result<std::unique_ptr<Journal>> open_journal(const Project& project) {
  auto journal = TRY(Journal::open(project.state_folder()));
  for (const auto& notice : TRY(recover(project, *journal))) complain(notice);
  return journal;
}

Result<std::unique_ptr<Journal>> journal_for_reading(const Invocation& invocation) {
  const bool in_place = workspace_options(invocation).isolation == Isolation::in_place;
  auto journal =
      in_place || Journal::exists(invocation.project.state_folder()) ? TRY(open_journal(invocation.project)) : nullptr;
  return in_place ? std::move(journal) : Journal::in_memory();
}

Result<std::unique_ptr<Journal>> existing_journal(const Project& project) {
  if (!Journal::exists(project.state_folder()))
    return fail(ErrorKind::usage, "regreen has not run in this project yet");
  return open_journal(project);
}

Result<std::string> run_named(Journal& journal, const std::string& given) {
  constexpr std::size_t kMostListed = 5;
  Strings runs = TRY(journal.runs());
  if (runs.empty()) return fail(ErrorKind::usage, "this project's journal holds no run");
  if (given.empty() || has(runs, given)) return given.empty() ? runs.front() : given;
  runs.resize(std::min(runs.size(), kMostListed));
  return fail(ErrorKind::usage, "there is no run '{}'; the latest are {}", given, join(runs, ", "));
}

Result<Summary> summary_of(Journal& journal, const std::string& run) {
  Summary summary{run};
  for (const auto& entry : TRY(journal.entries(run, {"run_started", "baseline", "answered", "judged", "task_ended"})))
    summary.add(entry);
  return summary;
}

void print(const std::string& text) { write_to(stdout, text); }

Result<> write_output(const std::string& file, const std::string& text) {
  if (file == "-") {
    print(text);
    return {};
  }
  return write_file(fs::absolute(file), text).map_error([](const Error& error) {
    return Error{ErrorKind::usage, error.message};
  });
}

void complain(std::string_view message) {
  std::fflush(stdout);
  write_to(stderr, fmt::format("regreen: {}\n", printable(trim(message))));
}

}  // namespace regreen
