#pragma once

#include "recipes/enzyme/script.h"
#include "recipes/enzyme/switchboard.h"
#include "recipes/enzyme/warm_jest.h"

namespace regreen::enzyme {

// One version of a test file, with the files that differ from the tree when it runs.
struct Specimen {
  const Script& script;
  View base;
  ChangeSet change;
};

// What the tasks of a run share: a warm Jest, and the instrumented copies of the sources that it has loaded.
class Lab {
 public:
  Lab(Workspace& workspace, const std::string& command, std::optional<Seconds> timeout)
      : project_(workspace.project()), jest_(workspace, command, timeout) {}

  // Runs all the cases twice: plainly in round 0, which gives their results and coverage, and then recorded.
  Result<Visit> survey(const Specimen& specimen);

  Result<Visit> run(const Specimen& specimen, const std::vector<Round>& rounds);

  const Switchboard& switchboard() const { return switchboard_; }
  WarmJest& jest() { return jest_; }

 private:
  Result<> refresh(const View& base);
  Result<> enable_harmless(const Specimen& specimen, const Strings& paths, Visit& survey);

  const Project& project_;
  WarmJest jest_;
  Switchboard switchboard_;
};

Round whole_file(const Script& script, std::string watch = "");

}  // namespace regreen::enzyme
