#include "recipes/vitest/rules_proposer.h"

namespace regreen::vitest {
namespace {

// Each costs a run of the file. A test stops at the first export that it misses.
constexpr int kMostProposals = 8;

class RulesProposer final : public Proposer {
 public:
  RulesProposer(JestSettings& settings, std::function<Result<ChangeSet>()> rewrite)
      : settings_(settings), rewrite_(std::move(rewrite)) {}

  std::string_view name() const override { return "rules"; }
  Finding stop_reason() const override { return {"rules", "The rules could not move this file."}; }

  Result<std::optional<ChangeSet>> next(const Attempt& /*best*/, const Attempt& last) override {
    const bool is_first = proposals_ == 0;
    if (++proposals_ > kMostProposals || (!is_first && !learn_missing_exports(last.verdict.feedback(), settings_)))
      return std::nullopt;
    ChangeSet change = TRY(rewrite_());
    if (!is_first && change == proposed_) return std::nullopt;
    proposed_ = change;
    return change;
  }

 private:
  JestSettings& settings_;
  std::function<Result<ChangeSet>()> rewrite_;
  ChangeSet proposed_;
  int proposals_ = 0;
};

}  // namespace

bool learn_missing_exports(const Findings& findings, JestSettings& settings) {
  static const Regex missing(R"re(No "([\w$]+)" export is defined on the "([^"]+)" mock)re");
  bool has_learnt = false;
  for (const auto& finding : findings) {
    std::string name, specifier;
    for (std::string_view rest = finding.detail; missing.find_next(rest, &name, &specifier);)
      has_learnt |= settings.missing_exports[specifier].insert(name).second;
  }
  return has_learnt;
}

std::unique_ptr<Proposer> propose_by_rules(JestSettings& settings, std::function<Result<ChangeSet>()> rewrite) {
  return std::make_unique<RulesProposer>(settings, std::move(rewrite));
}

}  // namespace regreen::vitest
