#include "testing/runner_project.h"

namespace regreen {

RunnerProject::RunnerProject(const FileTexts& files, Isolation isolation, const Strings& exposed) : sandbox_(files) {
  if (files.contains("package.json")) sandbox_.link_node_modules();
  const Project project = must(Project::find(sandbox_.root()));
  if (isolation == Isolation::in_place) journal_ = must(Journal::open(project.state_folder()));
  WorkspaceOptions options{.isolation = isolation, .journal = journal_.get()};
  for (const auto& path : exposed) options.exposed_paths.push_back(sandbox_.root() / path);
  workspace_ = must(Workspace::open(project, options));
  must(workspace_->reset({}));
}

TestReport RunnerProject::run(const std::string& command, const TestOptions& options) {
  return must(run_tests(*workspace_, {command, {Seconds(200)}, options}));
}

TestReport RunnerProject::run_alone(const std::string& command, const TestResult& test) {
  return run(command, {.only = {test}});
}

TestReport RunnerProject::run_until_silent(const std::string& command, Seconds silence) {
  return must(run_tests(*workspace_, {command, {Seconds(200), silence}}));
}

Strings entries(const TestReport& report) {
  constexpr std::array kOutcomes = {"passed ", "failed ", "skipped "};
  Strings lines;
  for (const auto& test : report.tests) lines.push_back(kOutcomes.at(static_cast<std::size_t>(test.outcome)) + test.id);
  for (const auto& error : report.errors) lines.emplace_back(trim("error " + error.file));
  return lines;
}

TestResult test_named(const TestReport& report, std::string_view name) {
  for (const auto& test : report.tests) {
    if (test.name == name) return test;
  }
  throw std::runtime_error(fmt::format("no test is named {}\n{}", name, report.exit.output));
}

std::string errors_of(const TestReport& report) {
  std::string text;
  for (const auto& error : report.errors) text += error.message + "\n";
  return text;
}

}  // namespace regreen
