#include "recipes/enzyme/rules/conversion.h"

#include <algorithm>

#include "recipes/enzyme/rules/effects.h"
#include "recipes/enzyme/rules/helpers_module.h"
#include "recipes/enzyme/rules/tidy.h"

namespace regreen::enzyme {
namespace {

class Converter {
 public:
  Converter(const RewriteContext& context, const CaseStrategies& strategies)
      : context_(context), moving_(strategies), on_enzyme_(strategies.size()) {
    std::set<int> cases;
    for (const auto& [index, strategy] : strategies) cases.insert(index);
    shared_ = code_shared_by(context, cases);
    std::erase_if(moving_, [](const auto& entry) { return entry.second.queries == QueryStrategy::unchanged; });
  }

  Conversion convert() {
    FileRewrite rewrite = settled_rewrite();
    for (const auto& [index, strategy] : moving_) {
      result_.migrated.insert(index);
      if (!stubbed_renderings_of(index).empty()) result_.with_stubs.insert(index);
    }
    const TestFile& file = context_.original.file;
    result_.text = file.text();
    if (moving_.empty() && on_enzyme_ > 0) return result_;

    silence_effects(rewrite);
    result_.mocking = rewrite.mocking;
    result_.snapshots = rewrite.needs.snapshots;
    result_.rules = rewrite.needs.rules;
    result_.other_modules = rewrite.other_modules;
    result_.text = tidied(
        context_,
        with_calls_in_cases(context_, without_removed_lines(apply_edits(file.text(), rewrite.edits)), rewrite.calls),
        rewrite.needs, moving_.empty() ? CaseStrategy() : moving_.begin()->second, moving_.size() == on_enzyme_);
    if (const HelpersModule helpers = helpers_module_for(context_);
        !helpers.text.empty() && (rewrite.other_modules_need_helpers || contains(result_.text, kHelpersModule)))
      result_.other_modules[helpers.path] = helpers.text;
    return result_;
  }

 private:
  Sites stubbed_renderings_of(int index) const {
    Sites sites = context_.uses.shallow_renderings_of(index);
    std::erase_if(sites, [&](int site) { return !renderings_.stubbed.contains(site); });
    return sites;
  }

  void start_over() {
    renderings_ = {};
    asked_for_stubs_.clear();
    for (const auto& [index, strategy] : moving_) {
      const Sites sites =
          strategy.stubs == CaseStrategy::Stubs::if_needed ? Sites() : context_.uses.shallow_renderings_of(index);
      renderings_.add({.stubbed = sites,
                       .fully_stubbed = strategy.stubs > CaseStrategy::Stubs::always ? sites : Sites(),
                       .without_refs = strategy.stubs == CaseStrategy::Stubs::for_all_without_refs ? sites : Sites()});
    }
  }

  // Repeats until the cases that move, and the way in which each rendering is written, agree with each other.
  FileRewrite settled_rewrite() {
    for (start_over();;) {
      FileRewrite rewrite = rewrite_file(context_, shared_, moving_, renderings_);
      const Renderings earlier = renderings_;
      renderings_.add(rewrite.needs.renderings);
      for (const auto& [index, reason] : rewrite.obstacles) {
        const Sites sites = reason.cause != Cause::waits ? context_.uses.shallow_renderings_of(index) : Sites();
        if (!std::ranges::includes(earlier.stubbed, sites)) asked_for_stubs_.insert(index);
        renderings_.add({.stubbed = sites});
      }
      if (renderings_ != earlier) continue;
      if (rewrite.obstacles.empty()) return rewrite;
      // A case may fail only because of the stubs that another case has asked for in vain.
      const bool has_asked = std::ranges::any_of(
          rewrite.obstacles, [&](const auto& entry) { return asked_for_stubs_.contains(entry.first); });
      for (const auto& [index, reason] : rewrite.obstacles) {
        if (has_asked && !asked_for_stubs_.contains(index)) continue;
        result_.obstacles[index] = reason;
        moving_.erase(index);
      }
      start_over();
    }
  }

  void silence_effects(FileRewrite& rewrite) const {
    Strings statements;
    for (const auto& [index, strategy] : moving_) {
      for (const int site : strategy.silences_effects ? context_.uses.shallow_renderings_of(index) : Sites()) {
        const SilencedEffects silenced = silenced_effects(context_, site);
        std::ranges::copy_if(silenced.statements, std::back_inserter(statements),
                             [&](const auto& line) { return !has(statements, line); });
        rewrite.needs.imports.insert(silenced.imports.begin(), silenced.imports.end());
        if (!silenced.statements.empty()) rewrite.mocking.insert(index);
      }
    }
    rewrite.needs.before_each = statements;
  }

  const RewriteContext& context_;
  CaseStrategies moving_;
  std::size_t on_enzyme_;
  std::vector<SharedCode> shared_;
  Renderings renderings_;
  std::set<int> asked_for_stubs_;
  Conversion result_;
};

}  // namespace

Conversion convert(const RewriteContext& context, const CaseStrategies& strategies) {
  return Converter(context, strategies).convert();
}

}  // namespace regreen::enzyme
