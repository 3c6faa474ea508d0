#include "recipes/enzyme/rules/rules.h"

#include <algorithm>

#include "propose/saved_text.h"
#include "recipes/enzyme/rules/fallbacks.h"
#include "recipes/enzyme/rules/inlined_helpers.h"
#include "recipes/javascript/stored_snapshots.h"

namespace regreen::enzyme {
namespace {

class Rules final : public Proposer {
 public:
  Rules(const Original& original, const std::optional<Original>& inlined, Formatter format)
      : original_(original),
        context_(inlined.value_or(original)),
        before_(context_.original.file),
        format_(std::move(format)),
        fallbacks_(context_) {}

  std::string_view name() const override { return "rules"; }
  Finding stop_reason() const override { return {"rules", "No rule covers the rest."}; }

  Result<std::optional<ChangeSet>> next(const Attempt& /*best*/, const Attempt& last) override {
    if (proposed_ && (last.verdict.sound() || !fallbacks_.learn(conversion_, *proposed_, last.verdict.objections)))
      return std::nullopt;
    do {
      conversion_ = convert(context_, fallbacks_.strategies());
      if (conversion_.text == before_.text()) return std::nullopt;
      if (&before_ != &original_.file)
        conversion_.text = with_helpers_imported_again(original_, before_, conversion_.text);
      // A linter follows the test's imports, so it must know a new module first.
      for (auto& [path, text] : conversion_.other_modules) text = TRY(formatted(path, text));
      // Rejected code is known as it was judged, and so as it was formatted.
      proposed_.emplace(before_.path(), TRY(formatted(before_.path(), conversion_.text)));
    } while (fallbacks_.skip_rejected(conversion_, *proposed_));
    return TRY(change());
  }

  void explain(Findings& remaining) const override {
    for (const auto& [index, strategy] : fallbacks_.strategies()) {
      const auto finding = std::ranges::find(remaining, still_on_enzyme(before_.cases()[index]), &Finding::message);
      // The judge's reason is more useful than the obstacle that a fallback strategy ran into.
      const Fallbacks::Rejection* rejection = fallbacks_.rejection_of(index);
      if (conversion_.migrated.contains(index) || finding == remaining.end() ||
          (rejection == nullptr && !conversion_.obstacles.contains(index)))
        continue;
      const auto& [cause, text] = rejection != nullptr ? rejection->reason : conversion_.obstacles.at(index);
      finding->cause = cause == Cause::waits ? text : text_of(cause);
      finding->message.insert(finding->message.size() - 1, ": " + with_names_as_imported(text.substr(
                                                                      0, text.size() - (text.ends_with('.') ? 1 : 0))));
      if (rejection != nullptr) finding->detail = rejection->detail;
    }
  }

 private:
  Result<std::string> formatted(const std::string& path, const std::string& text) {
    if (!format_) return text;
    if (!formatted_.contains(text))
      formatted_[text] = TRY(format_(path, decoded(before_.reader()(path).value_or("")), text));
    return formatted_.at(text);
  }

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

  const Original original_;
  const RewriteContext context_;
  const TestFile& before_;
  Formatter format_;
  Fallbacks fallbacks_;
  Conversion conversion_;
  std::optional<TestFile> proposed_;
  std::map<std::string, std::string> formatted_;  // by the text that the rules wrote
};

}  // namespace

std::unique_ptr<Proposer> make_rules(const Original& original, const std::optional<Original>& inlined,
                                     Formatter format) {
  return std::make_unique<Rules>(original, inlined, std::move(format));
}

}  // namespace regreen::enzyme
