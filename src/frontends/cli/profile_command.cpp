#include <unistd.h>

#include <ranges>

#include "app/profile.h"
#include "frontends/cli/commands.h"
#include "report/json_report.h"
#include "report/progress.h"

namespace regreen::cli {
namespace {

using speedup::Cost;
using speedup::Profile;
using speedup::Ranking;

Json json_of(const Cost& cost) {
  return {{"creates", cost.creates}, {"inserts", cost.inserts}, {"sql", cost.sql}, {"seconds", cost.seconds}};
}

Json json_of(const Ranking& ranking, const Project& project) {
  Json files = Json::array();
  for (const auto& profile : ranking.profiles) {
    Json setup = Json::array();
    for (const auto& expense : profile.expenses) {
      setup.push_back({{"what", expense.label},
                       {"path", project.shown(expense.path)},
                       {"line", expense.line},
                       {"uses", expense.uses},
                       {"cost", json_of(expense.cost)},
                       {"repeated", json_of(expense.repeated)}});
    }
    files.push_back({{"target", project.shown(profile.path)},
                     {"examples", profile.examples},
                     {"cost", json_of(profile.total)},
                     {"repeated", json_of(profile.repeated)},
                     {"setup", setup}});
  }
  Json failures = Json::array();
  for (const auto& [path, why] : ranking.failures)
    failures.push_back({{"target", project.shown(path)}, {"message", why}});
  Json remedies = Json::array();
  for (const auto& saving : ranking.suite.savings) {
    remedies.push_back({{"id", saving.id},
                        {"what", saving.what},
                        {"seconds", saving.seconds},
                        {"is_setting", saving.remedy.has_value()}});
  }
  return {{"files", files}, {"failures", failures}, {"remedies", remedies}};
}

std::string remedies_text(const speedup::SuiteProfile& suite, const Style& style) {
  if (!suite.failure.empty()) return style("The settings were not timed: " + suite.failure + ".\n\n", Color::yellow);
  if (suite.savings.empty()) return "";
  std::string text = style(fmt::format("  to gain  of {:.2f} s in all examples\n", suite.seconds), Color::dim);
  for (const auto& saving : suite.savings)
    text += style(fmt::format("{:7.2f} s  {}{}\n", saving.seconds, saving.what, saving.remedy ? " (a setting)" : ""));
  return text + "\n";
}

std::string text_of(const Ranking& ranking, const Project& project, const Style& style) {
  const int most_listed = ranking.profiles.size() > 1 ? 3 : 30;
  const auto row = [](const Cost& repeated, const Cost& cost, int uses, const std::string& what) {
    return fmt::format("{:7.2f} s {:7.2f} s {:8} {:8} {:7} {:5}  {}\n", repeated.seconds, cost.seconds, cost.creates,
                       cost.inserts, cost.sql, uses, what);
  };
  std::string text =
      remedies_text(ranking.suite, style) + style("  to gain      time  creates  inserts     SQL  runs\n", Color::dim);
  for (const Profile& profile : ranking.profiles) {
    text += style(row(profile.repeated, profile.total, profile.examples, project.shown(profile.path)), Color::bold);
    for (const auto& expense : profile.expenses | std::views::take(most_listed)) {
      const std::string file = expense.path == profile.path ? "line " : project.shown(expense.path) + ":";
      text += style(row(expense.repeated, expense.cost, expense.uses,
                        fmt::format("  {}, {}{}", expense.label, file, expense.line)));
    }
  }
  return text;
}

}  // namespace

Result<int> print_profile(const app::Invocation& invocation, OutputFormat format) {
  const Project& project = invocation.project;
  ProgressDisplay display;
  const Ranking ranking = TRY(app::profile_specs(invocation, [&](const Entry& entry) { display.add(entry); }));
  display.finish();
  print(format == OutputFormat::json ? json_document(json_of(ranking, project))
                                     : text_of(ranking, project, Style::of(STDOUT_FILENO)));
  for (const auto& [path, why] : ranking.failures) complain(fmt::format("{}: {}", project.shown(path), why));
  return ranking.failures.empty() ? 0 : 3;
}

}  // namespace regreen::cli
