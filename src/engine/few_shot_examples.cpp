#include "engine/few_shot_examples.h"

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"
#include "base/text.h"

namespace regreen {
namespace {

// Comparing each file with all before it would take quadratic time.
constexpr std::size_t kMaxKept = 200;
constexpr std::size_t kMaxShown = 2;
constexpr std::size_t kLongestDiff = 6000;
constexpr double kMinLikeness = 0.15;

using Words = std::vector<std::size_t>;

Words words_in(std::string_view text) {
  static const Regex word(R"((\w{2,}))");
  Words words;
  std::string_view rest = text;
  for (std::string found; word.find_next(rest, &found);) words.push_back(std::hash<std::string>()(found));
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

double likeness(const Words& a, const Words& b) {
  Words common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  return common.empty() ? 0
                        : static_cast<double>(common.size()) / static_cast<double>(a.size() + b.size() - common.size());
}

}  // namespace

void FewShotExamples::add(const ChangeSet& change, const std::string& diff) {
  if (diff.size() > kLongestDiff) return;
  std::string before;
  for (const auto& [path, file] : change) before += file.before.value_or("");
  Example example{words_in(before), printable(diff)};
  const std::scoped_lock guard(mutex_);
  examples_.push_back(std::move(example));
  if (examples_.size() > kMaxKept) examples_.pop_front();
}

std::string FewShotExamples::section_for(std::string_view text, std::size_t byte_budget) const {
  const Words words = words_in(text);
  const std::scoped_lock guard(mutex_);
  std::vector<std::pair<double, const std::string*>> ranked;
  for (const auto& example : examples_) {
    const double like = likeness(words, example.words);
    if (like >= kMinLikeness && example.diff.size() <= byte_budget / kMaxShown)
      ranked.emplace_back(like, &example.diff);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& one) { return one.first; });
  ranked.resize(std::min(ranked.size(), kMaxShown));
  std::string section = ranked.empty() ? "" : "## Changes that were accepted for similar files\n";
  for (const auto& [like, diff] : ranked) section += fenced(*diff) + "\n";
  return section;
}

}  // namespace regreen
