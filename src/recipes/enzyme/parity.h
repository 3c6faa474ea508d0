#pragma once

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
};

// Holds each new case to the faults that its old form caught through its assertions.
class Parity {
 public:
  Parity(Lab& lab, Specimen original, const Visit& survey)
      : lab_(lab), original_(std::move(original)), survey_(survey) {}

  // One for each of `cases`. Only what has changed since an earlier call is run.
  Result<std::vector<Comparison>> compare(const Specimen& migrated, const std::vector<Succession>& cases);

 private:
  // By case: for each fault, which of the case's tests noticed it.
  using Catches = std::map<int, std::map<Bug, std::set<std::size_t>>>;
  using Plan = std::map<int, std::vector<Bug>>;

  Result<Catches> try_out(const Specimen& specimen, const Plan& plan);
  Result<Catches> try_together(const Specimen& specimen, const Plan& plan, bool with_earlier_cases);
  Result<Catches> try_one_by_one(const Specimen& specimen, int index, const std::vector<Bug>& bugs);
  std::set<std::size_t> noticing(const Specimen& specimen, const Visit& visit, int round, int index) const;
  Result<> learn_what_was_caught(const std::vector<Succession>& cases);

  Lab& lab_;
  Specimen original_;
  const Visit& survey_;
  Catches caught_;
  std::map<int, std::size_t> planted_;
  std::map<std::string, Comparison> known_;
};

}  // namespace regreen::enzyme
