#include "judge/baseline.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/affected_tests.h"
#include "judge/file_roles.h"
#include "judge/outcomes.h"
#include "judge/test_files.h"
#include "judge/workspace_failures.h"

namespace regreen {
namespace {

Result<bool> any_file_mentions(const Project& project, const FileOverlay& overlay, const Strings& paths,
                               std::string_view word) {
  const Regex mention(fmt::format(R"((?i)(^|\W){}(\W|$))", Regex::escape(word)));
  for (const fs::path path : paths) {
    const Content text = TRY(read_if_file(project, path.lexically_normal(), overlay));
    if (text && mention.search(*text)) return true;
  }
  return false;
}

// A package that fails to load, unless the failure is what the task must fix.
Result<std::optional<std::string>> missing_package(std::string_view message, const Project& project,
                                                   const FileOverlay& overlay, const Strings& targets) {
  static const Regex missing(
      R"((?:No module named |Cannot find (?:module|package) |cannot load such file -- )'?(@?[\w-]+))");
  std::string name;
  if (!missing.search(message, &name) || name.starts_with('@')) return std::nullopt;
  const fs::path folder = project.folder.lexically_relative(project.root);
  for (const auto& target : targets) {
    for (const auto& part : fs::path(target)) {
      if (part.stem() == name && !file_exists(project, target, overlay)) return std::nullopt;
    }
  }
  Strings manifests;
  for (const char* file : {"requirements.txt", "requirements-dev.txt", "pyproject.toml", "package.json", "Gemfile"})
    manifests.push_back(folder / file);
  const bool declared = TRY(any_file_mentions(project, overlay, manifests, name));
  // An import in a target may be the bug itself, unless the project depends on that package.
  const bool in_target = TRY(any_file_mentions(project, overlay, targets, name));
  const bool own = is_folder(project.folder / name) || is_folder(project.folder / "src" / name);
  if (own || (in_target && !declared)) return std::nullopt;
  return name;
}

// A test may check what happens when a package is absent. Such a test has the package's name as a value.
Result<bool> is_needed(const std::string& package, const Finding& failure, const Project& project,
                       const FileOverlay& overlay) {
  const Source test(failure.path, TRY(read_if_file(project, failure.path, overlay)).value_or(""));
  const auto names_it = [&](const Literal& literal) {
    const bool is_it = literal.value == package || literal.value.starts_with(package + ".");
    return is_it && test.enclosing("import", literal.span) == nullptr;
  };
  return std::ranges::none_of(test.literals(), names_it);
}

Strings differing(const TestReport& first, const TestReport& second) {
  Strings ids;
  for (const auto& [a, b] : pair_tests(first, second)) {
    if (a != nullptr && b != nullptr && a->outcome != b->outcome) ids.push_back(a->id);
  }
  return ids;
}

Result<bool> fails_again_alone(const TestReport& report, TestSession& session) {
  TestGroup failing;
  for (const auto& test : report.tests) {
    if (test.outcome == Outcome::failed) failing.push_back(&test);
  }
  const TestOptions options{.only = selection_of(failing)};
  return !options.only.empty() && TRY(session.rerun({}, options)).tally().failed == std::ssize(failing);
}

}  // namespace

Result<std::optional<std::string>> broken_environment(const TestReport& report, const Project& project,
                                                      const FileOverlay& overlay, const Strings& targets) {
  const auto is_absent = [&](const std::string& target) { return !file_exists(project, target, overlay); };
  if (!report.cannot_run.empty()) {
    const auto is_the_cause = [&](const auto& t) {
      return contains(report.cannot_run, fs::path(t).filename().string());
    };
    return std::ranges::any_of(targets, is_the_cause) ? std::nullopt : std::optional(report.cannot_run);
  }
  static const Regex no_database(
      R"(((PG::ConnectionBad|psycopg2?\.OperationalError|Mysql2::Error::ConnectionError|Redis::CannotConnectError|)"
      R"(redis\.exceptions\.ConnectionError|ActiveRecord::ConnectionNotEstablished)\b.*))");
  for (const auto& failure : failures_of(report)) {
    const bool ran =
        std::ranges::any_of(report.tests, [&](const auto& test) { return failure.message.starts_with(test.id); });
    const auto package = TRY(missing_package(failure.detail, project, overlay, targets));
    if (package && (!ran || TRY(is_needed(*package, failure, project, overlay)))) {
      return fmt::format("the tests cannot load '{}'; install it, or put it on the load path{}:\n{}", *package,
                         targets.empty() && !ran ? ". For `fix` to write it, name its file" : "",
                         excerpt(failure.detail, 600));
    }
    std::string line, error;
    if (!no_database.search(failure.detail, &line, &error)) continue;
    const bool raised_on_purpose =
        ran && TRY(any_file_mentions(project, overlay, {failure.path}, error.substr(error.find_last_of(".:") + 1)));
    if (!raised_on_purpose) return "the tests cannot reach their database: " + line;
  }
  if (report.ran_no_test && std::ranges::none_of(targets, is_absent)) {
    return "the test command ran no test; check its paths and filters:\n" + excerpt(report.exit.output, 600);
  }
  return std::nullopt;
}

Result<Baseline> take_baseline(TestSession& session, const FileOverlay& overlay, const Strings& targets) {
  Baseline baseline{TRY(session.run(overlay))};
  baseline.written = session.workspace().written();
  const TestReport& first = baseline.report;
  const Project& project = session.workspace().project();
  Strings code = targets.empty() ? TRY(files_named_in_failures(first, project, overlay)) : targets;
  std::erase_if(code, [&](const std::string& path) { return !has(targets, path) && !is_product_code(path); });
  TRY(check_not_caused_by_workspace(first, session, overlay, code));
  if (const auto cause = TRY(broken_environment(first, project, overlay, code))) {
    return fail(ErrorKind::environment, "{}", trim(*cause));
  }
  session.calibrate(first);
  // Only a test that ran and failed can be flaky, and waiting out a hang twice tells nothing.
  if (first.green() || first.exit.timed_out || (!first.runners.empty() && first.tally().failed == 0)) return baseline;

  if (is_long(first) && TRY(fails_again_alone(first, session))) return baseline;
  const TestReport second = TRY(session.rerun({}));
  baseline.flaky = differing(first, second);
  const auto fails_twice = [](const Pairing& pair) {
    return pair.before && pair.after && pair.before->outcome == Outcome::failed &&
           pair.after->outcome == Outcome::failed;
  };
  const bool steady = !second.errors.empty() || std::ranges::any_of(pair_tests(first, second), fails_twice);
  if (second.green() || (!baseline.flaky.empty() && !steady)) {
    return fail(ErrorKind::environment,
                "{} failed and then passed with no change in between. A flaky test cannot show that a fix works: "
                "make it fail every time first",
                baseline.flaky.empty() ? "the test command" : join(baseline.flaky, ", "));
  }
  if (!baseline.flaky.empty()) session.keep_nothing_between_runs();
  return baseline;
}

Result<Baseline> take_unchecked_baseline(TestSession& session, const FileOverlay& overlay) {
  return Baseline{TRY(session.run(overlay))};
}

}  // namespace regreen
