#include "testing/probes.h"

#include <algorithm>

#include "base/assets.h"
#include "base/interrupt.h"
#include "base/platform.h"
#include "base/regex.h"
#include "testing/reading.h"

namespace regreen {
namespace {

constexpr std::string_view kAssets = "runners/";

// Each script of assets/runners/shims, and the programs that it wraps by coming first on PATH.
const std::map<std::string, Strings> kShims = {
    {"cargo", {"cargo"}},
    {"ctest", {"ctest"}},
    {"go", {"go"}},
    {"mvn", {"mvn"}},
    {"node", {"node"}},
    {"python", {"python", "python3", "pytest", "coverage", "uv", "poetry", "pipenv", "pdm", "hatch", "uvx", "nox"}},
    {"tox", {"tox"}},
};

Result<> write_program(const fs::path& path, std::string_view text) {
  TRY(write_file(path, text));
  std::error_code error;
  fs::permissions(path, fs::perms::owner_all, error);
  if (error) return fail(ErrorKind::environment, "cannot make {} executable: {}", path.string(), error.message());
  return {};
}

// The probe and shim files to install, as a map from path to content.
using Layout = std::map<fs::path, std::string_view>;

Layout layout_in(const fs::path& folder) {
  Layout layout;
  for (const auto& [path, text] : assets()) {
    if (path.starts_with(kAssets)) layout[folder / path.substr(kAssets.size())] = text;
  }
  for (const auto& [shim, programs] : kShims) {
    const std::string_view script = asset(fmt::format("{}shims/{}.sh", kAssets, shim));
    for (const auto& program : programs) {
      // A shim for a missing program would make that program look installed.
      if (find_program(program)) layout[folder / "shims" / shim / program] = script;
    }
  }
  return layout;
}

// Erases from `missing` the files that are intact on disk. Deletes everything else, since a test wrote or altered it.
void keep_intact(const fs::path& path, Layout& missing) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  const auto next = missing.lower_bound(path);
  const bool is_wanted = next != missing.end() && is_within(next->first, path) &&
                         (status.permissions() & fs::perms::owner_all) == fs::perms::owner_all;
  if (is_wanted && next->first != path && fs::is_directory(status)) {
    for (const auto& entry : fs::directory_iterator(path, ignored)) keep_intact(entry, missing);
  } else if (is_wanted && next->first == path && fs::is_regular_file(status) && read_file(path) == next->second) {
    missing.erase(next);
  } else {
    remove_tree(path);
  }
}

// Puts `value` before whatever the variable holds already.
void prepend(Environment& environment, const std::string& name, const std::string& value, char separator) {
  const std::string before = environment.contains(name) ? *environment[name] : environment_variable(name);
  environment[name] = before.empty() ? value : value + separator + before;
}

// The command may set a variable itself, as in `PYTHONPATH=src pytest`. The probe then goes into that value too.
void extend_assignments(std::string& command, const std::string& name, const std::string& addition) {
  const Regex assignment(R"((?:^|[;&|(\n])\s*(?:env\s+|export\s+)?(?:\w+=\S*\s+)*)" + name + "=");
  // Backslashes, unlike quotes, still work if the assignment is inside a quoted `sh -c`.
  const std::string escaped = Regex::escape(addition);
  assignment.replace_all(command, "\\0" + replace_all(escaped, "\\", "\\\\"));
}

// The shims and GoogleTest select a single test at most.
void select_for_shims(Environment& environment, const std::vector<TestResult>& only) {
  for (const char* name : {"REGREEN_ONLY", "REGREEN_ONLY_RUNNER"}) environment[name] = {};
  if (only.empty()) return;
  const TestResult& first = only.front();
  if (std::ranges::count(only, first.runner, &TestResult::runner) == std::ssize(only))
    environment["REGREEN_ONLY_RUNNER"] = first.runner;
  if (only.size() > 1) return;
  environment["REGREEN_ONLY"] = first.selector;
  if (first.runner == "gtest") environment["GTEST_FILTER"] = first.selector;
}

Content value_if(bool is_set, const std::string& value) { return is_set ? Content(value) : Content(); }

}  // namespace

// The probes' folder is the same for each run, since build tools start over when PATH changes.
Probes::Probes(const Workspace& workspace)
    : root_(workspace.root()), folder_(workspace.shared_folder() / "regreen-probes") {}

Result<> Probes::install() const {
  // Write only missing or altered files, since checking a file is faster than writing it.
  Layout missing = layout_in(folder_);
  keep_intact(folder_, missing);
  TRY(write_file(start_mark(), ""));
  for (const auto& [path, text] : missing) TRY(write_program(path, text));
  TRY(make_folders(reports_folder()));
  // Files written within one tick of the kernel's clock have the same time, so the run must start in a later tick.
  for (const fs::path now = folder_ / "now";;) {
    TRY(write_file(now, ""));
    if (platform::time_written(now) != platform::time_written(start_mark())) return {};
    TRY(sleep_for(Seconds(0.001)));
  }
}

Result<> Probes::select(const std::vector<TestResult>& tests) const {
  std::string fields;
  for (const auto& test : tests) {
    if (test.selector.empty()) return fail(ErrorKind::usage, "{} cannot run {} alone", test.runner, test.id);
    fields += (root_ / test.file).string() + '\0' + test.selector + '\0';
  }
  return tests.empty() ? Result<>() : write_file(selection_file(), fields);
}

void Probes::clear_reports() const {
  for (const auto& file : files_below(reports_folder())) remove_tree(file);
}

bool Probes::is_fresh(const fs::path& file) const {
  return platform::time_written(file) > platform::time_written(start_mark());
}

Command Probes::command_for(const TestRun& run) const {
  struct Hook {
    std::string variable, value;
    char separator;
  };
  // RUBYOPT has no quoting, so a path with a space has to go through RUBYLIB.
  const bool has_space = contains(folder_.string(), " ");
  const std::vector<Hook> hooks = {
      {"PYTHONPATH", folder_ / "python", ':'},
      {"RUBYLIB", folder_ / "ruby", ':'},
      {"RUBYOPT", "-r" + (has_space ? "regreen_probe" : (folder_ / "ruby/regreen_probe").string()), ' '},
      {"NODE_OPTIONS", fmt::format("--require \"{}\"", (folder_ / "node/preload.cjs").string()), ' '},
  };

  std::string text = run.command;
  Environment environment = {
      {"REGREEN_REPORTS", reports_folder()},
      {"REGREEN_ROOT", root_},
      {"GTEST_OUTPUT", "xml:" + (reports_folder() / "gtest/").string()},
      {"GTEST_FAIL_FAST", "0"},
      {"NODE_TEST_CONTEXT", std::nullopt},
  };
  for (const auto& [variable, value, separator] : hooks) {
    prepend(environment, variable, value, separator);
    extend_assignments(text, variable, value + separator);
  }
  for (const auto& [shim, programs] : kShims) prepend(environment, "PATH", folder_ / "shims" / shim, ':');
  select_for_shims(environment, run.options.only);
  environment["REGREEN_SELECTION"] = value_if(!run.options.only.empty(), selection_file());
  environment["REGREEN_STOP_AT_FAILURE"] = value_if(run.options.stops_at_first_failure, "1");
  environment["REGREEN_COVERAGE"] = value_if(run.options.measures_coverage, root_);

  Command command = Command::shell(text);
  command.environment = std::move(environment);
  return command;
}

std::vector<fs::path> Probes::reports() const {
  auto files = files_below(reports_folder());
  // Report files are named by number, so sorting by length first gives numeric order.
  std::ranges::sort(files, {}, [](const fs::path& file) { return std::pair(file.stem().string().size(), file); });
  return files;
}

std::uintmax_t Probes::bytes_reported() const {
  std::uintmax_t total = 0;
  std::error_code gone;
  for (const auto& file : files_below(reports_folder())) total += fs::file_size(file, gone);
  return total;
}

}  // namespace regreen
