#include "recipes/enzyme/rules/rules.h"

#include <algorithm>

#include "base/printable.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/rules/conversion.h"
#include "recipes/enzyme/rules/effects.h"
#include "recipes/enzyme/side_files.h"

namespace regreen::enzyme {
namespace {

// After this many attempts, a rejected case is left unchanged instead of being retried.
constexpr int kMaxFallbackAttempts = 5;

Reason reason_in(const Finding& objection) {
  if (objection.check == "parity")
    return {Cause::rewrite_is_weaker, "its rewritten form was not shown to kill the same mutants"};
  if (objection.check != "ledger" || objection.detail.empty())
    return {Cause::rewrite_is_rejected,
            "its rewritten form was rejected: " + objection.message.substr(0, objection.message.find(". "))};
  return {Cause::rewrite_fails,
          "its rewritten form fails with " + excerpt(trim(lines_of(objection.detail).front()), 120)};
}

class Rules final : public Proposer {
 public:
  Rules(const Original& original, Formatter format)
      : context_(original), before_(original.file), format_(std::move(format)) {
    for (const auto& test : before_.cases()) {
      if (before_.uses_enzyme(test)) strategies_[test.index] = {};
    }
  }

  std::string_view name() const override { return "rules"; }
  Finding stop_reason() const override { return {"rules", "No rule covers the rest."}; }

  Result<std::optional<ChangeSet>> next(const Attempt& /*best*/, const Attempt& last) override {
    if (proposed_ && (last.verdict.sound() || !handle_rejection(last.verdict.objections))) return std::nullopt;
    ++attempts_;
    do {
      conversion_ = convert(context_, strategies_);
      proposed_.emplace(before_.path(), conversion_.text);
    } while (skip_rejected_rewrites());
    if (conversion_.text == before_.text()) return std::nullopt;
    if (format_) {
      proposed_.emplace(before_.path(), TRY(format_(before_.path(), before_.text(), conversion_.text)));
      for (auto& [path, text] : conversion_.other_modules)
        text = TRY(format_(path, decoded(before_.reader()(path).value_or("")), text));
    }
    return TRY(change());
  }

  void explain(Findings& remaining) const override {
    for (const auto& [index, strategy] : strategies_) {
      // The judge's reason is more useful than the obstacle that a fallback strategy ran into.
      const auto& reasons = rejection_reasons_.contains(index) ? rejection_reasons_ : conversion_.obstacles;
      const auto finding = std::ranges::find(remaining, still_on_enzyme(before_.cases()[index]), &Finding::message);
      if (reasons.contains(index) && !conversion_.migrated.contains(index) && finding != remaining.end()) {
        const auto& [cause, text] = reasons.at(index);
        finding->cause = cause == Cause::waits ? text : text_of(cause);
        std::string_view reason = text;
        if (reason.ends_with('.')) reason.remove_suffix(1);
        finding->message.insert(finding->message.size() - 1, fmt::format(": {}", reason));
        if (details_.contains(index)) finding->detail = details_.at(index);
      }
    }
  }

 private:
  Result<ChangeSet> change() const {
    std::map<std::string, std::string> texts = conversion_.other_modules;
    texts[before_.path()] = proposed_->text();
    const std::string snapshots = snapshot_path_of(before_.path());
    if (const Content stored = before_.reader()(snapshots))
      texts[snapshots] = with_snapshots(decoded(*stored), conversion_.snapshots);
    ChangeSet change;
    for (const auto& [path, text] : texts) {
      const Content bytes = before_.reader()(path);
      if (!bytes && path == before_.path()) return fail(ErrorKind::environment, "{} can no longer be read", path);
      if (bytes && text == decoded(*bytes)) continue;
      const std::string after = bytes ? TRY(encoded_like(text, *bytes)) : text;
      change[path] = {bytes, after};
    }
    return change;
  }

  bool has_effects_to_silence(int index) const {
    const Sites sites = context_.uses.shallow_renderings_of(index);
    return std::ranges::any_of(sites, [&](int site) { return !silenced_effects(context_, site).statements.empty(); });
  }

  // A test that fails may have run more than `shallow` did. A weaker test has lost some part of a selector.
  void use_next_strategy(int index) {
    using Stubs = CaseStrategy::Stubs;
    CaseStrategy& strategy = strategies_.at(index);
    const bool fails = rejection_reasons_.at(index).cause == Cause::rewrite_fails;
    const bool is_shallow = !context_.uses.shallow_renderings_of(index).empty();
    const bool has_stubs = strategy.stubs != Stubs::if_needed || conversion_.with_stubs.contains(index);
    if (attempts_ >= kMaxFallbackAttempts) {
      strategy.queries = QueryStrategy::unchanged;
    } else if (fails && !strategy.silences_effects && has_effects_to_silence(index)) {
      strategy.silences_effects = true;
    } else if (is_shallow && !has_stubs) {
      strategy.stubs = Stubs::always;
    } else if (fails && is_shallow && strategy.stubs != Stubs::for_all_children) {
      strategy.stubs = Stubs::for_all_children;
    } else {
      strategy.queries = static_cast<QueryStrategy>(static_cast<int>(strategy.queries) + 1);
    }
  }

  // Moves the rejected cases to their next strategy. Returns false if nothing is left to try.
  bool handle_rejection(const Findings& objections) {
    const std::vector<const Case*> old_cases = successors(*proposed_, before_);
    std::map<int, Reason> rejected;
    for (const auto& objection : objections) {
      const auto contains_finding = [&](const Case& test) {
        return objection.path == before_.path() && test.node().line() <= objection.line &&
               objection.line <= line_at(proposed_->text(), test.node().span().end);
      };
      const auto test = std::ranges::find_if(proposed_->cases(), contains_finding);
      const Case* old = test != proposed_->cases().end() ? old_cases[test->index] : nullptr;
      if (old == nullptr || !conversion_.migrated.contains(old->index)) continue;
      rejected.emplace(old->index, reason_in(objection));
      const std::string_view heading = objection.check == "parity" ? "These mutants survived" : "It failed with";
      details_[old->index] =
          fmt::format("The rules tried:\n{}\n{}:\n{}", test->body().text(), heading, objection.detail);
      rejected_fingerprints_.insert(proposed_->fingerprint(*test));
    }
    for (const auto& [index, reason] : rejected) {
      rejection_reasons_[index] = reason;
      use_next_strategy(index);
    }
    if (!rejected.empty()) return true;

    // No finding points at a rewritten case. A module mock affects the whole file, so the cases that need a mock are
    // reverted first.
    const bool has_mocks = !conversion_.mocking.empty();
    for (const int index : has_mocks ? conversion_.mocking : conversion_.migrated) {
      rejection_reasons_[index] = {Cause::rewrite_is_rejected, "with it rewritten, " + objections.front().message};
      has_mocks ? void(strategies_[index].queries = QueryStrategy::unchanged) : use_next_strategy(index);
    }
    return !conversion_.migrated.empty();
  }

  // The next strategy may produce exactly the code that was rejected. Returns true if any strategy was skipped for that
  // reason.
  bool skip_rejected_rewrites() {
    const std::vector<const Case*> next = successors(before_, *proposed_);
    bool skipped = false;
    for (const int index : conversion_.migrated) {
      if (!rejection_reasons_.contains(index) || next[index] == nullptr ||
          !rejected_fingerprints_.contains(proposed_->fingerprint(*next[index])))
        continue;
      use_next_strategy(index);
      skipped = true;
    }
    return skipped;
  }

  const RewriteContext context_;
  const TestFile& before_;
  Formatter format_;
  CaseStrategies strategies_;
  Conversion conversion_;
  std::optional<TestFile> proposed_;
  std::map<int, Reason> rejection_reasons_;
  std::map<int, std::string> details_;
  std::set<std::string> rejected_fingerprints_;
  int attempts_ = 0;
};

}  // namespace

std::unique_ptr<Proposer> make_rules(const Original& original, Formatter format) {
  return std::make_unique<Rules>(original, std::move(format));
}

}  // namespace regreen::enzyme
