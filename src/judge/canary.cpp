#include "judge/canary.h"

#include <algorithm>

namespace regreen {
namespace {

constexpr std::string_view kCanary = "regreen_canary";

}  // namespace

Result<bool> notices_breakage(Bench& bench, const Strings& paths, const Ledger& unbroken) {
  View broken;
  for (const auto& path : paths) broken[path] = fmt::format("{} ) ] }} broken on purpose\n", kCanary);
  const Ledger ledger = TRY(bench.vary(broken));
  if (unbroken.green()) return !ledger.green();
  // Tests that fail either way must fail in another way.
  const auto same_message = [](const auto& a, const auto& b) { return a.message == b.message; };
  return ledger.runners.empty() || ledger.exit.status != unbroken.exit.status ||
         contains(ledger.exit.output, kCanary) || ledger.tally() != unbroken.tally() ||
         !std::ranges::equal(ledger.errors, unbroken.errors, same_message) ||
         std::ranges::any_of(ledger.tests,
                             [](const TestResult& test) { return contains(test.message, "SyntaxError"); });
}

tl::unexpected<Error> reads_another_copy(const Bench& bench, const Strings& paths) {
  const Workspace& workspace = bench.workspace();
  Strings shown;
  for (const auto& path : paths) shown.push_back(workspace.project().shown(path));
  return fail(Fault::environment,
              "the tests do not notice when {} is broken on purpose, so they read some other copy of it, or none. {}",
              join(shown, " or "),
              workspace.isolation() == Isolation::in_place
                  ? "Check the file's name, and look for an installed copy or a build that the command does not make"
                  : "Look for an installed copy or a build that the command does not make; if the tests run "
                    "elsewhere, as in a container, use --workspace in-place");
}

}  // namespace regreen
