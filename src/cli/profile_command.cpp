#include <unistd.h>

#include <ranges>

#include "cli/commands.h"
#include "cli/wiring.h"
#include "recipes/speedup/speedup.h"
#include "report/json_report.h"
#include "report/progress.h"

namespace regreen {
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
    for (const auto& one : profile.expenses) {
      setup.push_back({{"what", one.label},
                       {"path", project.shown(one.path)},
                       {"line", one.line},
                       {"uses", one.uses},
                       {"cost", json_of(one.cost)},
                       {"repeated", json_of(one.repeated)}});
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
  return {{"files", files}, {"failures", failures}};
}

std::string text_of(const Ranking& ranking, const Project& project, const Style& style) {
  const int most_listed = ranking.profiles.size() > 1 ? 3 : 30;
  const auto row = [](const Cost& repeated, const Cost& cost, int uses, const std::string& what) {
    return fmt::format("{:7.2f} s {:7.2f} s {:8} {:8} {:7} {:5}  {}\n", repeated.seconds, cost.seconds, cost.creates,
                       cost.inserts, cost.sql, uses, what);
  };
  std::string text = style("  to gain      time  creates  inserts     SQL  runs\n", Ink::dim);
  for (const Profile& profile : ranking.profiles) {
    text += style(row(profile.repeated, profile.total, profile.examples, project.shown(profile.path)), Ink::bold);
    for (const auto& one : profile.expenses | std::views::take(most_listed)) {
      const std::string file = one.path == profile.path ? "line " : project.shown(one.path) + ":";
      text += style(row(one.repeated, one.cost, one.uses, fmt::format("  {}, {}{}", one.label, file, one.line)));
    }
  }
  return text;
}

}  // namespace

Result<int> profile_command(const Invocation& invocation) {
  const Project& project = invocation.project;
  WorkspaceOptions options = workspace_options(invocation);
  const auto journal = TRY(journal_for_reading(invocation));
  options.journal = journal.get();
  const auto workspace = TRY(Workspace::open(project, options));
  ProgressDisplay display;
  RecipeOptions recipe = TRY(recipe_options(invocation));
  recipe.on_skip = [&](const std::string& why) { display.notice("Skipped: " + why); };
  const Ranking ranking = TRY(speedup::rank(*workspace, recipe, [&](const Event& event) {
    display.add({"", event});
    return Result<>();
  }));
  for (const auto& notice : TRY(workspace->release())) display.notice(notice);
  display.finish();
  print(invocation.json ? json_document(json_of(ranking, project))
                        : text_of(ranking, project, Style::of(STDOUT_FILENO)));
  for (const auto& [path, why] : ranking.failures) complain(fmt::format("{}: {}", project.shown(path), why));
  return ranking.failures.empty() ? 0 : 3;
}

}  // namespace regreen
