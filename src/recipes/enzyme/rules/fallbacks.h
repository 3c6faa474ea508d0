#pragma once

#include "judge/verdict.h"
#include "recipes/enzyme/rules/conversion.h"

namespace regreen::enzyme {

// Learns from the judge's objections how to write each case next, until only the cases that it accepts are rewritten.
class Fallbacks {
 public:
  explicit Fallbacks(const RewriteContext& context);

  const CaseStrategies& strategies() const { return strategies_; }

  // `proposed` is the text of `conversion`, as it was judged. Returns false if no objection leaves anything to try.
  bool learn(const Conversion& conversion, const TestFile& proposed, const Findings& objections);

  // The next strategy may give just the code that was rejected. Moves such cases on, and returns whether there were
  // any.
  bool skip_rejected(const Conversion& conversion, const TestFile& proposed);

  // Why the judge rejected the case's last rewrite, and what that rewrite was. Null if it rejected none.
  struct Rejection {
    Reason reason;
    std::string detail;
  };
  const Rejection* rejection_of(int index) const {
    return rejections_.contains(index) ? &rejections_.at(index) : nullptr;
  }

 private:
  void use_next_strategy(int index, const Conversion& conversion);
  void make_way_for(const Case& staying, const Conversion& conversion);
  void reject_whole_file(const Finding& objection, const Conversion& conversion);

  const RewriteContext& context_;
  const TestFile& before_;
  CaseStrategies strategies_;
  std::map<int, Rejection> rejections_;
  std::set<std::string> rejected_fingerprints_;
  std::map<int, int> times_disturbed_;  // by case that stays, how often rewritten cases have broken it
  int rounds_ = 0;
};

}  // namespace regreen::enzyme
