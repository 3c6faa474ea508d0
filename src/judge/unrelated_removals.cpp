#include "judge/unrelated_removals.h"

#include <fmt/format.h>
#include <set>

#include "base/regex.h"
#include "judge/file_roles.h"
#include "syntax/removals.h"
#include "workspace/moves.h"

namespace regreen {
namespace {

using TokenPairs = std::set<std::pair<std::string_view, std::string_view>>;

TokenPairs token_pairs(const Definition& definition) {
  TokenPairs pairs;
  std::string_view previous;
  for (const auto& token : definition.node.tokens()) {
    const std::string_view text = token.text() == definition.name ? "" : token.text();
    pairs.emplace(std::exchange(previous, text), text);
  }
  return pairs;
}

// Whether most of a removed definition reappears in a new definition, under any name.
bool reappears_in(const Definition& removed, const Definitions& added) {
  const TokenPairs old_pairs = token_pairs(removed);
  return std::ranges::any_of(added, [&](const Definition& definition) {
    const TokenPairs pairs = token_pairs(definition);
    const auto shared = std::ranges::count_if(old_pairs, [&](const auto& pair) { return pairs.contains(pair); });
    return definition.name == removed.name || 4 * shared >= 3 * std::ssize(old_pairs);
  });
}

// Whether `description` names the definition. A plain word must read as code: "Update every call" is not update().
bool is_asked_for(const std::string& name, std::string_view description) {
  static const Regex plain_word("[A-Z]?[a-z]+");
  if (!has_word(description, name)) return false;
  const Regex as_code(fmt::format(
      R"([`'".]{0}\b|\b{0}\(|(?i:remove|delete|drop|inline|replace)\b[^.\n]{{0,20}}\b{0}\b)", Regex::escape(name)));
  return !plain_word.matches(name) || as_code.search(description);
}

// The first line of `node`, counting the decorators and comments above it.
int first_line_of(Node node) {
  while (node.parent().parent() && !node.previous() && node.parent().line() == node.line()) node = node.parent();
  const auto last_line = [](const Node& other) {
    return other.line() + static_cast<int>(lines_of(other.text()).size()) - 1;
  };
  while ((node.previous().is_comment() || node.previous().kind() == "decorator") &&
         last_line(node.previous()) + 1 >= node.line())
    node = node.previous();
  return node.line();
}

class RemovalReview {
 public:
  RemovalReview(Source before, Source after, const Definitions& added, const TaskSubject& subject)
      : before_(std::move(before)), after_(std::move(after)), added_(added), subject_(subject) {}

  Definitions unrelated() const {
    Definitions left = removals_between(before_, after_);
    std::erase_if(left, [&](const Definition& removed) { return has_own_reason(removed); });
    // A helper may go with the code that used it, and a member with its type.
    for (bool changed = true; changed;) {
      const auto next =
          std::ranges::find_if(left, [&](const Definition& removed) { return goes_with_others(removed, left); });
      changed = next != left.end();
      if (changed) left.erase(next);
    }
    return left;
  }

 private:
  bool has_finding(int first_line, int last_line) const {
    return std::ranges::any_of(subject_.findings, [&](const Finding& finding) {
      return finding.path == before_.path() && finding.line >= first_line && finding.line <= last_line;
    });
  }

  bool has_own_reason(const Definition& removed) const {
    const int first_line = first_line_of(removed.node);
    const int last_line = removed.node.line() + static_cast<int>(lines_of(removed.node.text()).size()) - 1;
    // The test run shows what became of tests and their set-up.
    if (is_test_file(before_.path()) &&
        (removed.owner || removed.name.empty() || holds_a_test(removed) || has_finding(first_line, last_line)))
      return true;
    // A finding within a function asks for an edit there, not for the function's removal.
    return has_finding(first_line, removed.node.line()) || is_asked_for(removed.name, subject_.description) ||
           reappears_in(removed, added_) || (removed.is_special() && may_now_inherit(removed, after_)) ||
           has_lost_its_type(removed);
  }

  // Whether the member's type has become another kind of definition, as when a class component becomes a function.
  bool has_lost_its_type(const Definition& member) const {
    const Definitions now = member.owner ? definitions_in(after_) : Definitions();
    const auto successor = std::ranges::find(now, member.owner_name(), &Definition::name);
    return successor != now.end() && successor->node.kind() != member.owner.kind() && member.owner.field("name") &&
           member.owner.field("body");
  }

  bool holds_a_test(const Definition& definition) const {
    const auto is_within = [&](const Match& match) {
      return definition.node.holds(match.node) || match.node.holds(definition.node);
    };
    return std::ranges::any_of(before_.find("test"), is_within) ||
           std::ranges::any_of(before_.find("fixture"), is_within);
  }

  bool goes_with_others(const Definition& removed, const Definitions& unrelated) const {
    if (removed.name.empty()) return false;
    const auto is_unrelated = [&](const Node& node) {
      return std::ranges::any_of(unrelated, [&](const Definition& other) { return other.node.holds(node); });
    };
    const auto is_gone = [&](std::string_view name) { return mentions_of(name, after_).empty(); };
    if (!removed.owner_name().empty() && is_gone(removed.owner_name()) && !is_unrelated(removed.owner)) return true;
    return is_gone(removed.name) && !std::ranges::all_of(uses_within(before_, removed), is_unrelated);
  }

  Source before_, after_;
  const Definitions& added_;
  const TaskSubject& subject_;
};

}  // namespace

Findings check_removals_related(const ChangeSet& change, const TaskSubject& subject) {
  std::map<std::string, std::string> moved_to;
  for (const auto& [to, from] : moves_in(change)) moved_to[from] = to;
  std::map<std::string, std::pair<Source, Source>> files;
  Definitions added;
  for (const auto& [path, file] : change) {
    if (languages_of(path).empty()) continue;
    const auto& [before, after] =
        files.try_emplace(path, Source(path, file.before.value_or("")), Source(path, file.after.value_or("")))
            .first->second;
    append(added, removals_between(after, before));
  }
  Findings findings;
  for (const auto& [path, versions] : files) {
    const bool has_moved = moved_to.contains(path) && files.contains(moved_to.at(path));
    if (subject.may_remove && !has_moved) continue;
    const Source& after = has_moved ? files.at(moved_to.at(path)).second : versions.second;
    for (const auto& removed : RemovalReview(versions.first, after, added, subject).unrelated()) {
      findings.push_back(
          {"removal",
           fmt::format("This removes {}, which has nothing to do with the task. Put it back.", removed.label),
           after.path()});
    }
  }
  return findings;
}

}  // namespace regreen
