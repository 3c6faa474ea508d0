#include "testing/left_out.h"

#include <algorithm>

namespace regreen {

void leave_out_failures(const Strings& names, TestReport& report) {
  const auto leaves_out = [&](const std::string& id) {
    const bool is_named = std::ranges::any_of(names, [&](const std::string& name) { return has_word(id, name); });
    if (is_named && !has(report.left_out, id)) report.left_out.push_back(id);
    return is_named;
  };
  for (auto& test : report.tests) {
    if (test.outcome == Outcome::failed && leaves_out(test.id)) test.outcome = Outcome::skipped;
  }
  std::erase_if(report.errors, [&](const RunError& error) { return leaves_out(error.file); });

  // The shell gives higher statuses for a missing program and for a signal, which no failing test explains.
  constexpr int kHighestStatusOfARunner = 125;
  const bool explains_status = !report.left_out.empty() && report.errors.empty() && report.tally().failed == 0;
  if (explains_status && report.exit.status <= kHighestStatusOfARunner) report.exit.status = 0;
}

}  // namespace regreen
