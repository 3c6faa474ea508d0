#include "recipes/codemod/change_keywords.h"

#include <algorithm>
#include <set>

#include "base/regex.h"
#include "propose/saved_text.h"
#include "recipes/codemod/folder.h"
#include "syntax/javascript/expressions.h"
#include "syntax/source.h"

namespace regreen::codemod {
namespace {

// These files are transformed on every attempt, so their number and size are limited.
constexpr std::size_t kMaxUnrelatedFiles = 20;
constexpr std::size_t kMaxCorpusFiles = 10;
constexpr std::size_t kMaxUnrelatedFileBytes = 12'000;
constexpr std::size_t kMaxCorpusFileBytes = 40'000;

struct Word {
  std::string text;
  Node node;

  bool operator==(const Word& other) const { return text == other.text; }
};

std::vector<Word> words_of(const Source& source) {
  std::vector<Word> words;
  for (const auto& token : source.root().tokens()) {
    const std::string text = js::string_value(token).value_or(std::string(trim(token.text())));
    if (!Regex(R"([(){}\[\],;.:=<>/`]*)").matches(text)) words.push_back({text, token});
  }
  return words;
}

Strings names_around_the_change(const std::vector<Word>& before, const std::vector<Word>& after) {
  const auto first = std::ranges::mismatch(before, after).in1;
  const auto last =
      std::max(first, std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first.base());
  Strings names;
  if (before.empty()) return names;
  const Span from = js::statement_around((first == before.begin() ? first : first - 1)->node).span();
  const Span to = js::statement_around((last == before.end() ? last - 1 : last)->node).span();
  for (const auto& [text, node] : before) {
    if (node.named() && Span{std::min(from.begin, to.begin), std::max(from.end, to.end)}.holds(node.span()))
      names.push_back(text);
  }
  return names;
}

Result<std::optional<Sample>> sample_of(Origin origin, const Project& project, const std::string& path,
                                        std::size_t longest) {
  std::error_code error;
  if (!is_script(path) || (fs::file_size(project.root / path, error) > longest && !error)) return std::nullopt;
  const Content bytes = TRY(project.read(path, {}));
  if (!bytes || !check_editable(path, *bytes)) return std::nullopt;
  return Sample{
      .origin = origin, .name = path, .extension = fs::path(path).extension(), .text = decoded(*bytes), .path = path};
}

}  // namespace

ChangeKeywords::ChangeKeywords(const Sample& example) {
  const Source input("input" + example.extension, example.text);
  const Source output("output" + example.extension, example.expected.value_or(""));
  const std::vector<Word> before = words_of(input);
  const std::vector<Word> after = words_of(output);
  for (const auto& word : before) {
    if (std::ranges::count(before, word) > std::ranges::count(after, word)) words_.push_back(word.text);
  }
  if (words_.empty()) words_ = names_around_the_change(before, after);
  std::ranges::sort(words_);
  words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
}

int ChangeKeywords::shared_with(std::string_view text) const {
  return static_cast<int>(std::ranges::count_if(words_, [&](const std::string& word) { return has_word(text, word); }));
}

Result<Samples> ChangeKeywords::unrelated_files(const Project& project, const std::string& folder,
                                                const std::function<bool(std::string_view)>& may_concern) const {
  Strings paths = words_.empty() ? Strings() : TRY(project.list("", {}));
  // Sorting by hash picks files from across the project, and the same files on every run.
  std::ranges::sort(paths, {}, [](const std::string& path) { return stable_hash(path); });
  Samples samples;
  for (const auto& path : paths) {
    if (samples.size() == kMaxUnrelatedFiles) break;
    auto sample = is_within(path, folder) ? std::nullopt
                                          : TRY(sample_of(Origin::unrelated, project, path, kMaxUnrelatedFileBytes));
    if (!sample || shared_with(sample->text) > 0 || may_concern(sample->text)) continue;
    sample->expected = sample->text;
    samples.push_back(std::move(*sample));
  }
  return samples;
}

Result<Samples> ChangeKeywords::corpus(const Project& project, const Strings& paths) const {
  std::multimap<int, Sample, std::greater<>> ranked;
  for (const auto& given : paths) {
    const fs::path place = (project.folder / given).lexically_normal();
    if (!is_folder(place) && !is_file(place))
      return fail(ErrorKind::usage, "--corpus {}: no such file or folder", given);
    const Project other{is_folder(place) ? place : place.parent_path(), place};
    for (const auto& path : is_folder(place) ? TRY(other.list("", {})) : Strings{place.filename()}) {
      auto sample = TRY(sample_of(Origin::corpus, project, (other.root / path).lexically_relative(project.root),
                                  kMaxCorpusFileBytes));
      if (const int shared = sample ? shared_with(sample->text) : 0; shared > 0)
        ranked.emplace(shared, std::move(*sample));
      if (ranked.size() > kMaxCorpusFiles) ranked.erase(std::prev(ranked.end()));
    }
  }
  Samples samples;
  for (auto& [shared, sample] : ranked) samples.push_back(std::move(sample));
  return samples;
}

}  // namespace regreen::codemod
