#include "recipes/speedup/speedup.h"

#include <algorithm>
#include <ranges>

#include "base/regex.h"
#include "base/shell.h"
#include "judge/changed_file.h"
#include "propose/saved_text.h"
#include "recipes/speedup/job.h"
#include "recipes/speedup/settings/settings_job.h"
#include "recipes/targets.h"

namespace regreen::speedup {
namespace {

// Each batch boots the application twice, but an interrupt loses the changes that have not landed.
constexpr std::size_t kBatchSize = 10;

bool is_spec(const std::string& path) { return path.ends_with("_spec.rb"); }

Result<Strings> specs_in(const Project& project, const RecipeOptions& options, const FileOverlay& overlay) {
  const auto check = [](const std::string& name, const std::string& text) -> Result<> {
    if (!Spec(name, decoded(text)).parts().empty()) return {};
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
    const auto spec_files =
        std::make_shared<const SpecFiles>(project, path, decoded(TRY(project.read(path, {})).value_or("")));
    const Result<SpecRun> run = SpecComparer::observe_original(rspec, spec_files, {});
    if (!run && run.error().kind == ErrorKind::environment)
      ranking.failures[path] = run.error().message;
    else
      ranking.profiles.push_back(profile_of(TRY(run)));
    if (const auto reads = spec_files->check_reads(); run && !reads) {
      ranking.profiles.pop_back();
      ranking.failures[path] = reads.error().message;
    }
  }
  std::ranges::stable_sort(ranking.profiles, std::greater(),
                           [](const Profile& profile) { return profile.repeated.seconds; });
  return ranking;
}

// Whether the project follows parallel_tests in giving each process its own database.
Result<bool> has_database_per_process(const Project& project) {
  // database.yml is added by name, since git often ignores it.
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

std::string reason_to_serialize(const Project& project) {
  const auto is_numbered = has_database_per_process(project);
  if (!is_numbered) return "the specs might share one database: " + is_numbered.error().message;
  return *is_numbered
             ? ""
             : "the specs would share one database, since its name does not have ENV[\"TEST_ENV_NUMBER\"] in it";
}

// The specs at the end of the ranking that hold a fiftieth of the gain between them, unless the user has named them.
std::set<std::string> not_worth_trying(const std::vector<Profile>& ranked, const Strings& named) {
  constexpr double kShareLeft = 0.02;
  double all = 0, left = 0;
  for (const auto& profile : ranked) all += profile.repeated.seconds;
  std::set<std::string> paths;
  for (const auto& profile : ranked | std::views::reverse) {
    left += profile.repeated.seconds;
    if (left >= kShareLeft * all) break;
    if (profile.is_worth_a_change(profile.total) && !has(named, profile.path)) paths.insert(profile.path);
  }
  return paths;
}

Result<Strings> most_to_gain_first(RunState& state, Workspace& workspace, const Strings& targets, const Emit& emit) {
  const Project& project = workspace.project();
  Strings paths, named, ranked;
  for (const auto& target : targets) (target == state.settings_target ? ranked : paths).push_back(target);
  for (auto& path : paths) path = project.from_root(path);
  for (const auto& given : state.options.files) named.push_back(project.from_root(given));
  const Ranking ranking = TRY(rank_with(state.server_in(workspace), project, paths, emit));
  state.passed_over = not_worth_trying(ranking.profiles, named);
  for (const auto& profile : ranking.profiles) {
    ranked.push_back(project.shown(profile.path));
    state.profiles[profile.path] = profile;
  }
  return ranked;
}

std::string without_test_prof(const Source& source) {
  std::string rest;
  for (const auto& statement : source.root().named_children())
    rest += is_test_prof_require(statement) ? "" : canonical(statement);
  return source.language() != nullptr ? rest : source.text();
}

bool is_helper(const std::string& path) {
  return has({"spec_helper.rb", "rails_helper.rb"}, fs::path(path).filename().string());
}

// Whoever names only specs expects only those to change. A resumed run names the helper, as the task's target.
Result<std::optional<Task>> settings_task(const Project& project, RunState& state) {
  RecipeOptions options = state.options;
  std::erase_if(options.files,
                [&](const std::string& given) { return !is_helper(given) && !is_folder(project.folder / given); });
  if (options.files.empty()) return std::nullopt;
  for (auto& given : options.files) given = is_helper(given) ? (fs::path(given).parent_path() / ".").string() : given;
  options.on_skip = {};
  state.timed_specs = TRY(specs_in(project, options, {}));
  const auto files = TRY(SettingsFiles::of(project, state.timed_specs.front()));
  if (!files) return std::nullopt;
  Task task{.target = project.shown(files->helper), .files = {files->helper}, .bears_on_all_tests = true};
  for (const auto& [path, text] : files->texts) task.scope.targets.push_back(path);
  return task;
}

// `base` is set for `verify`, which judges only specs.
Result<std::vector<Task>> tasks_for(const Project& project, RunState& state, const std::optional<FileOverlay>& base) {
  const auto only_requires_test_prof = [](const ChangedFile& file) {
    return without_test_prof(file.before) == without_test_prof(file.after);
  };
  std::vector<Task> tasks;
  RecipeOptions options = state.options;
  if (!base) std::erase_if(options.files, is_helper);
  const Strings specs =
      options.files.empty() ? Strings() : TRY(specs_in(project, options, base.value_or(FileOverlay())));
  if (auto settings = base ? std::nullopt : TRY(settings_task(project, state))) {
    state.settings_target = settings->target;
    tasks.push_back(std::move(*settings));
  }
  for (const auto& path : specs)
    tasks.push_back({project.shown(path), {path}, {.targets = {path}, .tolerates = only_requires_test_prof}});
  return tasks;
}

std::unique_ptr<Job> job_for(RunState& state, TaskContext& task) {
  if (task.task().bears_on_all_tests) return std::make_unique<SettingsJob>(state.options, state.timed_specs, task);
  return std::make_unique<SpeedupJob>(state, task);
}

}  // namespace

Result<Recipe> recipe(const Project& project, const RecipeOptions& options) {
  const auto state = std::make_shared<RunState>(with_command(project, options));
  Criteria criteria = criteria_of(options);
  criteria.command_for_files = [=](const Workspace& /*workspace*/, const Strings& paths) {
    Strings files;
    for (const auto& path : paths) files.push_back(shell_path(project.shown(path)));
    return command_with(state->options.test, join(files, " "));
  };
  return Recipe{.name = std::string(kRecipeName),
                .find_tasks = [=](const auto& base) { return tasks_for(project, *state, base); },
                .start = [=](TaskContext& task) { return job_for(*state, task); },
                .criteria = criteria,
                .with_work_left = Status::accepted,
                .without_gain = Status::unchanged,
                .given = Recipe::Given::diff_if_any,
                .batch_size = kBatchSize,
                .rank = [=](Workspace& workspace, const Strings& targets,
                            const Emit& emit) { return most_to_gain_first(*state, workspace, targets, emit); },
                .reason_to_serialize = [=] { return reason_to_serialize(project); }};
}

Result<Ranking> rank(Workspace& workspace, const RecipeOptions& options, const Emit& emit) {
  const Project& project = workspace.project();
  const std::string command = with_command(project, options).test;
  const Strings specs = TRY(specs_in(project, options, {}));
  WarmRspec rspec(workspace, command, options.timeout);
  Ranking ranking = TRY(rank_with(rspec, project, specs, emit));
  if (const auto files = ranking.profiles.empty() ? std::nullopt : TRY(SettingsFiles::of(project, specs.front())))
    ranking.suite = TRY(profile_suite({workspace, command, options.timeout}, specs, *files, emit));
  return ranking;
}

}  // namespace regreen::speedup
