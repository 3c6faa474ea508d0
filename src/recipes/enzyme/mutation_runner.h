#pragma once

#include "recipes/enzyme/mutant_schemata.h"
#include "recipes/enzyme/test_file.h"
#include "recipes/enzyme/warm_jest.h"

namespace regreen::enzyme {

// One version of a test file, with the files that differ from the tree when it runs.
struct FileVersion {
  const TestFile& file;
  FileOverlay base;
  ChangeSet change;
};

// What the tasks of a run share: a warm Jest, and the instrumented copies of the sources that it has loaded.
class MutationRunner {
 public:
  MutationRunner(Workspace& workspace, const std::string& command, std::optional<Seconds> timeout)
      : project_(workspace.project()), jest_(workspace, command, timeout) {}

  // Runs all the cases twice. Round 0 gives their results and coverage, and round 1 records their use of Enzyme.
  Result<RunResult> record(const FileVersion& version);

  // As record(), with the sources instrumented as they are.
  Result<RunResult> run_and_record(const FileVersion& version);

  Result<RunResult> run(const FileVersion& version, const std::vector<RunRequest>& rounds);

  // False if record() has seen a test of the file fail only because a later round was declared.
  bool can_share_a_run(const TestFile& file) const { return !disturbed_by_rounds_.contains(file.path()); }

  const MutantSchemata& schemata() const { return schemata_; }
  WarmJest& jest() { return jest_; }

 private:
  void add_imported_sources(const FileVersion& version);
  Result<> refresh(const FileOverlay& base);
  Result<> enable_passing_copies(const FileVersion& version, const Strings& paths, RunResult& recording);

  const Project& project_;
  WarmJest jest_;
  MutantSchemata schemata_;
  std::set<std::string> disturbed_by_rounds_;
  std::set<std::string> examined_;  // the paths that add_imported_sources has looked at
};

// A round that runs every case. `watch` is as in RunRequest.
RunRequest whole_file(const TestFile& file, std::string watch = "");

}  // namespace regreen::enzyme
