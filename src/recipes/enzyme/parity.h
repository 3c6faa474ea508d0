#pragma once

#include <span>

#include "recipes/enzyme/lab.h"

namespace regreen::enzyme {

struct Succession {
  const Case* before;
  const Case* after;
};

struct Comparison {
  std::size_t planted = 0;
  std::size_t caught = 0;  // by the old case
  std::vector<Bug> lost;   // of those, the ones that its successor lets through
  std::string crash;       // why Jest gave no result for some fault, which leaves the comparison inconclusive
};

// Holds each new case to the faults that its old form caught through its assertions.
class Parity {
 public:
  Parity(Lab& lab, Specimen original, const Visit& survey)
      : lab_(lab), original_(std::move(original)), survey_(survey) {}

  // One for each of `cases`. Only what has changed since an earlier call is run.
  Result<std::vector<Comparison>> compare(const Specimen& migrated, const std::vector<Succession>& cases);

 private:
  // What became of the faults of one case. A fault in neither `noticed` nor `missed` gave no test result.
  struct Catch {
    std::map<Bug, std::set<std::size_t>> noticed;  // with the tests of the case that noticed each
    std::set<Bug> missed;
    std::string crash;
  };
  using Catches = std::map<int, Catch>;
  using Plan = std::map<int, std::vector<Bug>>;

  // `most_alone` limits the faults of a case that needs an environment for each.
  Result<Catches> try_out(const Specimen& specimen, const Plan& plan, std::size_t most_alone = SIZE_MAX);
  Result<bool> try_together(const Specimen& specimen, const Plan& plan, bool with_earlier_cases, Catches& catches);
  Result<Catch> try_one_by_one(const Specimen& specimen, int index, std::span<const Bug> bugs);
  void record(const Specimen& specimen, const Visit& visit, int number, const Round& round, Catch& result) const;
  Result<> learn_what_was_caught(const std::vector<Succession>& cases);

  Lab& lab_;
  Specimen original_;
  const Visit& survey_;
  Catches caught_;
  std::map<int, std::size_t> planted_;
  std::map<std::string, Comparison> known_;
};

}  // namespace regreen::enzyme
