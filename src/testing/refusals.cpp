#include "testing/refusals.h"

#include <fmt/core.h>
#include "base/printable.h"
#include "base/regex.h"
#include "base/text.h"

namespace regreen {
namespace {

struct Refusal {
  const char* line;  // a pattern for part of the line that gives the cause, and perhaps for the following lines
  const char* remedy;
};

constexpr const char* kInstall = "install it, or correct the test command";
constexpr const char* kFlags = "correct the test command's flags";
constexpr const char* kPath = "correct the path in the test command, which runs in the current folder";
constexpr const char* kSettings = "correct the runner's settings";

constexpr Refusal kRefusals[] = {
    // A shell script may be the code under test, so its "not found" counts only if the missing program is a runner.
    {R"(^(/\S*/)?(sh|bash|dash|env): .*(not found|No such file( or directory)?|Permission denied)$)", kInstall},
    {R"(\b(pytest|tox|nox|python3?|rspec|ruby|bundle|rake|go|cargo|mvn|ctest|)"
     R"(node|npm|npx|yarn|pnpm|jest|vitest|mocha|tape): )"
     R"((command )?not found$)",
     kInstall},
    {R"(^(/\S*/)?sh: \d+: Syntax error)", "correct the test command"},
    {R"(^make(\[\d+\])?: (\S+: No such file or directory|\*\*\* No targets specified))", kInstall},
    {R"(^make: \*\*\* No rule to make target '[^']*'\.)", "name a target that the Makefile has"},
    {R"(^(/\S*/)?sh: .*can't cd to )", kPath},

    {R"(^\S*python[\d.]*: No module named )", "install it into the Python that the test command uses"},
    {R"(^pyenv: .*command not found)", kInstall},
    {R"(^\S*python[\d.]*: can't open file |^ERROR: (file or directory not found|not found): )", kPath},
    {R"((pytest|__main__\.py|unittest): error: (unrecognized arguments|argument )|^ERROR: Wrong expression)", kFlags},
    {R"(^tox( \w+)?: error: |HandledError\| unrecognized arguments|provided environments not found in configuration file|^nox > Sessions not found)",
     kFlags},

    {R"(Bundler::GemNotFound|^Could not find .* in (locally installed gems|any of the|cached gems)|)"
     R"(^bundler: command not found|Gem::GemNotFoundException|Bundler::GitError)",
     "run `bundle install`"},
    {R"(^Could not locate Gemfile|^\S*ruby[\d.]*: No such file or directory -- )", kPath},
    {R"(^invalid option: .*\n+Please use --help for a listing|^Don't know how to build task )", kFlags},

    {R"(^npm (ERR!|error) Missing script|ERR_PNPM_NO_SCRIPT|^error Command ".*" not found)",
     "name a script that package.json has"},
    {R"(^npm (ERR!|error) (enoent Could not read package\.json|canceled|npx canceled|could not determine executable))",
     "run `npm install`, in the folder that has package.json"},
    {R"(^\S*node: (bad option|.* is not allowed in NODE_OPTIONS)|Unrecognized (CLI Parameter|option)|^CACError: )",
     kFlags},
    {R"(^Could not find '.*'$|^No tests found, exiting|^No test files found, exiting with code 1|)"
     R"(^Error: No test files found)",
     kPath},
    {R"(^● (Validation Error|Multiple configs found)|Could not find a config file based on|)"
     R"(^failed to load config from)",
     kSettings},

    {R"(^(flag provided but not defined:|invalid value) .*\n(Usage of .*\.test:|usage: go test))", kFlags},
    {R"(^go: (cannot find main module|go\.mod file not found)|^(stat|pattern) .*: .*(directory not found|)"
     R"(no such file or directory|does not contain main module))",
     kPath},
    {R"(missing go\.sum entry|^go: updates to go\.mod needed)", "run `go mod tidy`"},
    {R"(^error: no such (sub)?command: `nextest`)", kInstall},
    {R"(^error: (profile `.* not found|failed to parse nextest config))", kSettings},
    {R"(^error: ((unexpected|Found) argument (.*\n){1,6}(Usage: |USAGE:\n +)cargo|Unrecognized option|)"
     R"(no such command|no test target named))",
     kFlags},
    {R"(^error: could not find `Cargo\.toml`|there is no POM in this directory)", kPath},
    {R"(^Unable to parse command line options|Unknown lifecycle phase|^CMake Error: Unknown argument)", kFlags},
    {R"(Could not resolve dependencies for|or one of its dependencies could not be resolved|)"
     R"(^error: (no matching package named|failed to (get|download) ))",
     "fetch the project's dependencies first"},
    {R"(^Failed to change working directory to )", kPath},
};

}  // namespace

std::string refusal_in(std::string_view output) {
  for (const auto& [pattern, remedy] : kRefusals) {
    std::string line;
    if (Regex(fmt::format("(?m)^(.*(?:{}).*)$", pattern)).search(output, &line)) {
      return fmt::format("{}; {}", excerpt(trim(lines_of(line).front()), 400), remedy);
    }
  }
  return "";
}

}  // namespace regreen
