#include "recipes/speedup/speedup.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/changed_file.h"
#include "judge/file_roles.h"
#include "judge/test_files.h"
#include "propose/saved_text.h"
#include "recipes/speedup/confirmation.h"
#include "recipes/speedup/job.h"
#include "recipes/targets.h"
#include "workspace/diff.h"

namespace regreen::speedup {
namespace {

// Each batch costs two boots. An interrupt loses what has not landed.
constexpr std::size_t kFilesConfirmedAtOnce = 10;

bool is_spec(const std::string& path) { return path.ends_with("_spec.rb"); }

Result<Strings> specs_in(const Project& project, const RecipeOptions& options, const FileOverlay& overlay) {
  const auto check = [](const std::string& name, const std::string& text) -> Result<> {
    if (!Spec(name, as_shown(text)).parts().empty()) return {};
    return fail(ErrorKind::usage, "{} has no RSpec examples", name);
  };
  Strings paths = TRY(targets_in(project, options, overlay, {.fits_by_name = is_spec, .check = check}));
  if (paths.empty()) return fail(ErrorKind::usage, "there is no *_spec.rb in {}", join(options.files, " or "));
  return paths;
}

RecipeOptions with_command(const Project& project, RecipeOptions options) {
  if (trim(options.test).empty()) options.test = is_file(project.folder / "Gemfile") ? "bundle exec rspec" : "rspec";
  return options;
}

Result<Ranking> rank_with(WarmRspec& rspec, const Project& project, const Strings& paths, const Emit& emit) {
  Ranking ranking;
  for (const auto& path : paths) {
    TRY(emit(Progress{"profiling " + project.shown(path)}));
    const auto library =
        std::make_shared<const Library>(project, path, as_shown(TRY(project.read(path, {})).value_or("")));
    const Result<Observed> run = Examiner::observe_original(rspec, library, {});
    if (!run && run.error().kind == ErrorKind::environment)
      ranking.failures[path] = run.error().message;
    else
      ranking.profiles.push_back(profile_of(TRY(run)));
    if (const auto reads = library->check_reads(); run && !reads) {
      ranking.profiles.pop_back();
      ranking.failures[path] = reads.error().message;
    }
  }
  std::ranges::stable_sort(ranking.profiles, std::greater(), [](const Profile& one) { return one.repeated.seconds; });
  return ranking;
}

// That of parallel_tests, by which each process has a database of its own.
Result<bool> numbers_its_databases(const Project& project) {
  // The file is often ignored by git.
  Strings paths = {(project.folder / "config/database.yml").lexically_relative(project.root)};
  for (const auto& path : TRY(project.list("", {}))) {
    if (Regex(R"(database\w*\.yml|_helper\.rb|support/.*\.rb|\.env)").search(path)) paths.push_back(path);
  }
  for (const auto& path : paths) {
    const Content text = TRY(project.read(path, {}));
    if (text && Regex(R"((?m)^[^#\n]*(database|url|URL).*TEST_ENV_NUMBER)").search(*text)) return true;
  }
  return false;
}

Recipe recipe_for(const Project& project, const RecipeOptions& options, const std::vector<Target>& targets) {
  const auto shared = std::make_shared<RunState>(with_command(project, options));
  Recipe recipe{.name = std::string(kRecipeName),
                .with_work_left = Status::accepted,
                .without_gain = Status::unchanged,
                .batch_size = kFilesConfirmedAtOnce};
  recipe.confirm = [shared](const Workspaces& workspaces, const Changes& changes) {
    return confirm(*workspaces.front(), shared->options, changes);
  };
  recipe.why_one_at_a_time = [project]() -> std::string {
    const auto is_numbered = numbers_its_databases(project);
    if (!is_numbered) return "the specs might share one database: " + is_numbered.error().message;
    return *is_numbered
               ? ""
               : "the specs would share one database, since its name does not have ENV[\"TEST_ENV_NUMBER\"] in it";
  };
  for (const auto& target : targets) {
    recipe.tasks.push_back({project.shown(target.path), [target, shared](Workspace& workspace, const Emit& emit) {
                              return std::make_unique<SpeedupJob>(target, *shared, workspace, emit);
                            }});
  }
  if (targets.empty() || targets.front().at_base) return recipe;
  recipe.rank = [shared](Workspace& workspace, const Strings& shown, const Emit& emit) -> Result<Strings> {
    Strings paths, ranked;
    for (const auto& target : shown) paths.push_back(workspace.project().from_root(target));
    for (const auto& profile : TRY(rank_with(shared->server_in(workspace), workspace.project(), paths, emit)).profiles)
      ranked.push_back(workspace.project().shown(profile.path));
    return ranked;
  };
  return recipe;
}

std::string without_test_prof(const std::string& path, const Content& text) {
  const Source source(path, text.value_or(""));
  std::string kept;
  for (const auto& statement : source.root().named_children())
    kept += is_test_prof_require(statement) ? "" : canonical(statement);
  return source.language() != nullptr ? kept : source.text();
}

// Both versions of a spec run on the tree as it is now, so what else has changed there goes unjudged.
Target with_other_changes(const Project& project, const ChangeSet& all, const Strings& specs) {
  Target target;
  for (const auto& [path, file] : all) {
    if (has(specs, path) || without_test_prof(path, file.before) == without_test_prof(path, file.after)) continue;
    if (is_runner_setting(path) || (file.before && is_test_file(path))) {
      target.objections.push_back(
          {"scope",
           "Other specs, their helpers and their factories must stay as they are, but for requiring test-prof.", path});
    } else {
      target.caveats.push_back("changed too, and taken as given: " + project.shown(path));
    }
  }
  return target;
}

}  // namespace

Result<Recipe> sharing(const Project& project, const RecipeOptions& options) {
  std::vector<Target> targets;
  for (const auto& path : TRY(specs_in(project, options, {}))) targets.push_back({path});
  return recipe_for(project, options, targets);
}

Result<Recipe> verification(const Project& project, const RecipeOptions& options, const std::string& revision) {
  const ChangeSet all = TRY(changes_since(project, revision, role_of_path));
  const FileOverlay base = before(all);
  const Strings specs = TRY(specs_in(project, options, base));
  std::vector<Target> targets;
  for (const auto& path : specs) {
    if (!all.contains(path)) continue;
    targets.push_back(with_other_changes(project, all, specs));
    targets.back().path = path;
    targets.back().at_base = all.at(path).before;
  }
  Recipe recipe = recipe_for(project, options, targets);
  for (std::size_t i = 0; i < targets.size(); ++i) recipe.tasks[i].given = {*all.find(targets[i].path)};
  return recipe;
}

Result<Ranking> rank(Workspace& workspace, const RecipeOptions& options, const Emit& emit) {
  const Project& project = workspace.project();
  WarmRspec rspec(workspace, with_command(project, options).test, options.timeout);
  return rank_with(rspec, project, TRY(specs_in(project, options, {})), emit);
}

}  // namespace regreen::speedup
