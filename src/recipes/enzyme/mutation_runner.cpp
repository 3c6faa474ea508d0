#include "recipes/enzyme/mutation_runner.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/test_files.h"
#include "recipes/enzyme/instrument_tests.h"

namespace regreen::enzyme {
namespace {

auto count_in_first_round(const RunResult& result, Outcome outcome) {
  return std::ranges::count_if(result.tests,
                               [&](const CaseResult& test) { return test.round == 0 && test.outcome == outcome; });
}

// The scripts that the relative imports, exports and requires in `text` may refer to.
Strings paths_imported_by(const fs::path& path, std::string_view text) {
  static const Regex relative(R"re((?:from |import |require\()['"](\.[^'"\n]*?)(?:\.[jt]sx?|/)?['"])re");
  Strings paths;
  for (std::string module; relative.find_next(text, &module);) {
    for (const char* ending : {".js", ".jsx", ".ts", ".tsx", "/index.js", "/index.jsx", "/index.ts", "/index.tsx"})
      paths.push_back((path.parent_path() / (module + ending)).lexically_normal());
  }
  return paths;
}

// Moves what a round without recording gives.
void take_plain_round(RunResult& from, RunResult& to) {
  to.tests = std::move(from.tests);
  to.assertions = std::move(from.assertions);
  to.coverage = std::move(from.coverage);
}

}  // namespace

RunRequest whole_file(const TestFile& file, std::string watch) {
  return {.last = static_cast<int>(file.cases().size()), .watch = std::move(watch)};
}

Result<RunResult> MutationRunner::record(const FileVersion& version) {
  add_imported_sources(version);
  RunResult result = TRY(run_and_record(version));

  // A test that fails only on an instrumented copy must not count as failing before the change.
  Strings untried;
  if (count_in_first_round(result, Outcome::failed) > 0 || !result.error.empty())
    std::ranges::copy_if(result.error.empty() ? result.loaded : schemata_.paths(), std::back_inserter(untried),
                         [&](auto& path) { return schemata_.is_enabled(path); });
  if (!untried.empty()) {
    schemata_.set_enabled(untried, false);
    auto plain = run_and_record(version);
    schemata_.set_enabled(untried, true);
    if (plain && plain->error.empty() && result.error.empty() &&
        count_in_first_round(*plain, Outcome::passed) <= count_in_first_round(result, Outcome::passed))
      untried.clear();
    else
      result = TRY(std::move(plain));
  }
  if (!result.error.empty()) return result;

  std::map<std::string, std::string> sources;
  for (const auto& path : result.loaded) {
    if (schemata_.knows(path) || path == version.file.path()) continue;
    const Content text = TRY(read_if_file(project_, path, version.base));
    if (text && !is_test_support(path, *text)) sources[path] = *text;
  }
  for (const auto& [path, text] : sources) {
    if (schemata_.add(path, text)) untried.push_back(path);
  }
  schemata_.set_enabled(untried, false);
  if (const auto enabled = enable_passing_copies(version, untried, result); !enabled) {
    for (const auto& path : untried) schemata_.forget(path);  // so that the next task tries them again
    return tl::unexpected(enabled.error());
  }
  return result;
}

// Rounds share modules and globals. So a failure is checked in a run of its own, and a snapshot, which must hold what
// a first run gives, is recorded in a run of its own.
Result<RunResult> MutationRunner::run_and_record(const FileVersion& version) {
  const RunRequest plain = whole_file(version.file, "coverage"), recorded = whole_file(version.file, "enzyme");
  RunResult result = TRY(run(version, {plain, recorded}));
  if (count_in_first_round(result, Outcome::failed) > 0) {
    RunResult alone = TRY(run(version, {plain}));
    if (count_in_first_round(alone, Outcome::passed) > count_in_first_round(result, Outcome::passed)) {
      disturbed_by_rounds_.insert(version.file.path());
      take_plain_round(alone, result);
    }
  }
  if (result.snapshot_candidates.empty()) return result;
  RunResult alone = TRY(run(version, {recorded}));
  if (!alone.error.empty()) return result;
  take_plain_round(result, alone);
  return alone;
}

// Instruments the sources that the test file reaches by relative imports, so that its first run already gives their
// coverage. Any other source that it loads costs a second run.
void MutationRunner::add_imported_sources(const FileVersion& version) {
  Strings pending = paths_imported_by(version.file.path(), version.file.text());
  while (!pending.empty()) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    if (path.starts_with("..") || contains(path, "node_modules/") || !examined_.insert(path).second) continue;
    // A file that cannot be read matters only if the tests load it.
    const Content text = read_if_file(project_, path, version.base).value_or(Content());
    if (!text || !Source::is_small_enough(*text)) continue;
    append(pending, paths_imported_by(path, *text));
    if (!is_test_support(path, *text)) schemata_.add(path, *text);
  }
}

// Bisects to enable the copies with which as many tests pass as in `recording`, and takes the coverage from that run.
Result<> MutationRunner::enable_passing_copies(const FileVersion& version, const Strings& paths, RunResult& recording) {
  if (paths.empty()) return {};
  schemata_.set_enabled(paths, true);
  const RunResult covered = TRY(run(version, {whole_file(version.file, "coverage")}));
  if (covered.crashed) {
    return fail(ErrorKind::environment, "Jest crashed or timed out on {} while its coverage was recorded: {}",
                project_.shown(version.file.path()), covered.error);
  }
  if (covered.error.empty() &&
      count_in_first_round(covered, Outcome::passed) >= count_in_first_round(recording, Outcome::passed)) {
    recording.coverage = covered.coverage;
    return {};
  }
  schemata_.set_enabled(paths, false);
  if (paths.size() == 1) return {};
  const auto middle = paths.begin() + std::ssize(paths) / 2;
  TRY(enable_passing_copies(version, {paths.begin(), middle}, recording));
  return enable_passing_copies(version, {middle, paths.end()}, recording);
}

// Another task may have landed an edit since the copies were made.
Result<> MutationRunner::refresh(const FileOverlay& base) {
  for (const auto& path : schemata_.paths()) {
    const Content text = TRY(read_if_file(project_, path, base));
    text ? schemata_.update(path, *text) : schemata_.forget(path);
  }
  return {};
}

Result<RunResult> MutationRunner::run(const FileVersion& version, const std::vector<RunRequest>& rounds) {
  TRY(refresh(version.base));
  for (const auto& round : rounds) {
    if (!round.mutant || schemata_.is_live(round.mutant->site)) continue;
    return fail(ErrorKind::environment,
                "{} has changed since this task began, so its mutants no longer apply; run it again",
                project_.shown(schemata_.at(round.mutant->site).path));
  }
  FileOverlay virtual_files = schemata_.copies(version.change);
  virtual_files.insert(version.base.begin(), version.base.end());
  virtual_files[version.file.path()] = instrumented(version.file);
  return jest_.run_file(version.file.path(), virtual_files, rounds);
}

}  // namespace regreen::enzyme
