#include "runners/bench.h"

namespace regreen {

Bench::Bench(const FileTexts& files, Isolation isolation, const Strings& exposed) : sandbox_(files) {
  if (files.contains("package.json")) sandbox_.link_node_modules();
  const Project project = must(Project::find(sandbox_.root()));
  if (isolation == Isolation::in_place) journal_ = must(Journal::open(project.state_folder()));
  WorkspaceOptions options{.isolation = isolation, .journal = journal_.get()};
  for (const auto& path : exposed) options.exposed_paths.push_back(sandbox_.root() / path);
  workspace_ = must(Workspace::open(project, options));
  must(workspace_->reset({}));
}

Ledger Bench::run(const std::string& command) { return must(run_tests(*workspace_, {command, {Seconds(200)}})); }

Ledger Bench::run_alone(const std::string& command, const TestResult& test) {
  return must(run_tests(*workspace_, {command, {Seconds(200)}, test}));
}

Ledger Bench::run_until_silent(const std::string& command, Seconds silence) {
  return must(run_tests(*workspace_, {command, {Seconds(200), silence}}));
}

Strings entries(const Ledger& ledger) {
  constexpr std::array kOutcomes = {"passed ", "failed ", "skipped "};
  Strings lines;
  for (const auto& test : ledger.tests) lines.push_back(kOutcomes.at(static_cast<std::size_t>(test.outcome)) + test.id);
  for (const auto& error : ledger.errors) lines.emplace_back(trim("error " + error.file));
  return lines;
}

TestResult test_named(const Ledger& ledger, std::string_view name) {
  for (const auto& test : ledger.tests) {
    if (test.name == name) return test;
  }
  throw std::runtime_error(fmt::format("no test is named {}\n{}", name, ledger.exit.output));
}

std::string errors_of(const Ledger& ledger) {
  std::string text;
  for (const auto& error : ledger.errors) text += error.message + "\n";
  return text;
}

}  // namespace regreen
