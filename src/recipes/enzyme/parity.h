#pragma once

#include <span>

#include "recipes/enzyme/mutation_runner.h"

namespace regreen::enzyme {

struct Succession {
  const Case* before;
  const Case* after;
};

struct Comparison {
  std::size_t planted = 0;
  std::size_t caught = 0;          // by the old case
  std::vector<SwitchMutant> lost;  // of those, the ones that its successor lets through
  std::string crash;               // why Jest gave no result for some fault, which leaves the comparison inconclusive
};

// Holds each new case to the faults that its old form caught through its assertions.
class Parity {
 public:
  Parity(MutationRunner& runner, FileVersion original, const RunResult& survey)
      : runner_(runner), original_(std::move(original)), survey_(survey) {}

  // One for each of `cases`. Only what has changed since an earlier call is run.
  Result<std::vector<Comparison>> compare(const FileVersion& migrated, const std::vector<Succession>& cases);

 private:
  // What became of the faults of one case. A fault in neither `noticed` nor `missed` gave no test result.
  struct Catch {
    std::map<SwitchMutant, std::set<std::size_t>> noticed;  // with the tests of the case that noticed each
    std::set<SwitchMutant> missed;
    std::string crash;
  };
  using Catches = std::map<int, Catch>;
  using Plan = std::map<int, std::vector<SwitchMutant>>;

  // `most_alone` limits the faults of a case that needs an environment for each.
  Result<Catches> try_out(const FileVersion& version, const Plan& plan, std::size_t most_alone = SIZE_MAX);
  Result<bool> try_together(const FileVersion& version, const Plan& plan, bool with_earlier_cases, Catches& catches);
  Result<Catch> try_one_by_one(const FileVersion& version, int index, std::span<const SwitchMutant> mutants);
  void record(const FileVersion& version, const RunResult& visit, int number, const RunRequest& round,
              Catch& result) const;
  Result<> learn_what_was_caught(const std::vector<Succession>& cases);

  MutationRunner& runner_;
  FileVersion original_;
  const RunResult& survey_;
  Catches caught_;
  std::map<int, std::size_t> planted_;
  std::map<std::string, Comparison> known_;
};

}  // namespace regreen::enzyme
