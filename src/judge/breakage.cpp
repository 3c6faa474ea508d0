#include "judge/breakage.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen {
namespace {

constexpr std::string_view kCanary = "regreen_canary";

}  // namespace

Result<bool> notices_breakage(TestSession& session, const Strings& paths, const TestReport& unbroken,
                              const TestOptions& options) {
  FileOverlay broken;
  for (const auto& path : paths) broken[path] = fmt::format("{} ) ] }} broken on purpose\n", kCanary);
  const TestReport report = TRY(session.rerun(broken, options));
  if (unbroken.green()) return !report.green();
  // Tests that fail either way must fail in another way.
  const auto same_message = [](const auto& a, const auto& b) { return a.message == b.message; };
  return report.runners.empty() || report.exit.status != unbroken.exit.status ||
         contains(report.exit.output, kCanary) || report.tally() != unbroken.tally() ||
         !std::ranges::equal(report.errors, unbroken.errors, same_message) ||
         std::ranges::any_of(report.tests,
                             [](const TestResult& test) { return contains(test.message, "SyntaxError"); });
}

bool would_fail_to_load(const std::vector<Source>& tests, const Strings& paths) {
  for (const fs::path path : paths) {
    const auto languages = languages_of(path.string());
    const Regex module(fmt::format(R"((^|\W){}(\.[cm]?[jth]\w*|\.rb)?["'>]?$)", Regex::escape(path.stem().string())));
    const auto is_it = [&](const Match& import) { return module.search(import["module"].text()); };
    for (const auto& test : tests) {
      if (languages.empty() || test.language() == nullptr || test.language()->queries != languages[0]->queries)
        continue;
      const bool same_package = path.extension() == ".go" && fs::path(test.path()).parent_path() == path.parent_path();
      if (same_package || std::ranges::any_of(test.find("import"), is_it)) return true;
    }
  }
  return false;
}

tl::unexpected<Error> reads_another_copy(const TestSession& session, const Strings& paths) {
  const Workspace& workspace = session.workspace();
  Strings shown;
  for (const auto& path : paths) shown.push_back(workspace.project().shown(path));
  return fail(ErrorKind::environment,
              "the tests do not notice when {} is broken on purpose, so they read some other copy of it, or none. {}",
              join(shown, " or "),
              workspace.isolation() == Isolation::in_place
                  ? "Check the file's name, and look for an installed copy or a build that the command does not make"
                  : "Look for an installed copy or a build that the command does not make; if the tests run "
                    "elsewhere, as in a container, use --workspace in-place");
}

}  // namespace regreen
