#include "recipes/fix/ranking.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/regex.h"
#include "recipes/fix/spectrum.h"
#include "syntax/references.h"

namespace regreen {
namespace {

// Each is from 0 to 1, except `size`.
struct Signals {
  double is_run = 0;          // the share of the failing tests that run it
  double suspiciousness = 0;  // of its most suspicious line
  double stack = 0;           // 1 for a failure's innermost frame, and less for those that called it
  double shared_text = 0;     // with the failing tests
  double shared_failure = 0;  // the same for their titles, their messages and the lines at which they fail
  double shared_name = 0;     // the part of its name that the failing tests' names have
  double is_named = 0;        // by the failing tests' code
  double is_named_in_message = 0;
  double is_used = 0;      // by likely functions, which call it or read it
  double shared_path = 0;  // with a failing test's file
  double is_edited = 0;
  double is_function = 0;
  double is_unloaded = 0;  // coverage shows that no test loads its file, or the file's place suggests so
  double is_read_only = 0;
  double size = 0;  // the logarithm of its length

  // The logarithm of the odds. The weights come from a logistic regression on real bugs, except those of `is_named`,
  // `is_edited` and `is_read_only`, which those bugs hardly or never show.
  double score() const {
    return (2 * is_run) + (3.9 * suspiciousness) + (2.4 * stack) + (2 * shared_text) + (1.6 * shared_failure) +
           shared_name + (0.3 * is_named) + (1.6 * is_named_in_message) + (2 * is_used) + (1.8 * shared_path) +
           (3 * is_edited) + (0.8 * is_function) - (3 * is_unloaded) - (1.5 * is_read_only) + (0.6 * size);
  }
};

struct Candidate {
  RankedSection ranked;
  std::vector<int> own_lines;  // without those of the functions within it
  std::string own_text;
  TermCounts terms;
  Signals signals;
};

std::vector<Candidate> candidates_in(const Source& file) {
  const std::vector<std::string_view> lines = lines_of(file.text());
  std::vector<Candidate> candidates;
  std::map<int, std::size_t> innermost;  // by line
  for (const auto& section : sections_of(file)) {
    const Span span = section.node.span();
    if (section.node && (file.enclosing("test", span) != nullptr || file.enclosing("test_module", span) != nullptr))
      continue;
    for (int line = section.first_line; line <= std::min(section.last_line, static_cast<int>(lines.size())); ++line)
      innermost[line] = candidates.size();
    candidates.push_back({{file, section}});
  }
  for (const auto& [line, index] : innermost) {
    candidates[index].own_lines.push_back(line);
    candidates[index].own_text += lines[line - 1];
  }
  for (auto& candidate : candidates) candidate.terms = terms_in(candidate.own_text);
  return candidates;
}

void add_coverage(Candidate& candidate, const Spectrum& spectrum) {
  const std::string& path = candidate.ranked.source.path();
  Signals& signals = candidate.signals;
  static const Regex program_of_its_own(R"((^|/)(bench(es|marks?)?|examples?|fuzz|docs?|scripts)/)");
  signals.is_unloaded = (spectrum.is_measured() ? !spectrum.has_file(path) : program_of_its_own.search(path)) ? 1 : 0;
  std::vector<int> run;
  for (const int line : candidate.own_lines) {
    if (spectrum.share_of_failing(path, line) == 0) continue;
    signals.is_run = std::max(signals.is_run, spectrum.share_of_failing(path, line));
    signals.suspiciousness = std::max(signals.suspiciousness, spectrum.suspiciousness(path, line));
    run.push_back(line);
  }
  std::ranges::stable_sort(run, std::greater(), [&](int line) { return spectrum.suspiciousness(path, line); });
  append(candidate.ranked.key_lines, run);
  candidate.ranked.is_run = !run.empty();
}

// By place: 1 for the innermost frame in `files`, 1/2 for the next, and so on.
std::map<Place, double> frame_weights(const Failures& failures, const std::vector<Source>& files) {
  std::set<std::string> paths;
  for (const auto& file : files) paths.insert(file.path());
  std::map<Place, double> weights;
  for (const auto& failure : failures) {
    for (double depth = 1; const auto& place : failure.places) {
      if (paths.contains(place.path)) weights[place] = std::max(weights[place], 1 / depth++);
    }
  }
  return weights;
}

void add_places(Candidate& candidate, const std::map<Place, double>& frames, const LinesByFile& edited) {
  const std::string& path = candidate.ranked.source.path();
  for (const int line : candidate.own_lines) {
    const auto frame = frames.find({path, line});
    const bool is_edited = edited.contains(path) && edited.at(path).contains(line);
    if (frame != frames.end()) candidate.signals.stack = std::max(candidate.signals.stack, frame->second);
    if (is_edited) candidate.signals.is_edited = 1;
    if (is_edited || frame != frames.end()) candidate.ranked.key_lines.push_back(line);
  }
}

// The words of the failing tests, to search the code for.
class Query {
 public:
  Query(const Clues& clues, const std::vector<Candidate>& candidates) : in_code_(names_in(clues.test_code)) {
    std::string titles, messages, files;
    for (const auto& failure : clues.failures) {
      titles += failure.id.substr(
                    std::min(failure.id.size(), failure.id.starts_with(failure.file) ? failure.file.size() : 0)) +
                "\n";
      messages += failure.message + "\n";
      files += fs::path(failure.file).stem().string() + "\n";
    }
    in_messages_ = names_in(messages);
    of_titles_ = terms_in(titles);
    of_files_ = terms_in(files);
    for (const TermCounts& terms : {of_titles_, terms_in(messages), terms_in(clues.failing_lines)}) {
      for (const auto& [term, count] : terms) of_failures_[term] += clues.among_tests.of(term);
    }
    for (const auto& [term, count] : terms_in(clues.test_code)) of_tests_[term] = clues.among_tests.of(term);
    for (const auto& candidate : candidates) {
      among_code_.add(candidate.terms);
      mean_length_ += static_cast<double>(candidate.own_text.size()) / static_cast<double>(candidates.size());
    }
  }

  void add_signals(Candidate& candidate) const {
    const Section& section = candidate.ranked.section;
    // A test calls a constructor by the name of its class.
    std::string name(section.short_name());
    if (has({"__init__", "constructor", "initialize"}, name)) name = section.name.substr(0, section.name.find('.'));
    candidate.signals.shared_text = similarity(candidate, of_tests_);
    candidate.signals.shared_failure = similarity(candidate, of_failures_);
    candidate.signals.shared_name = share_of(terms_in(name), of_titles_);
    candidate.signals.is_named = in_code_.contains(name) ? 1 : 0;
    candidate.signals.is_named_in_message = in_messages_.contains(name) ? 1 : 0;
    candidate.signals.shared_path = share_of(terms_in(module_name(candidate.ranked.source.path())), of_files_);
  }

 private:
  using Weights = std::map<std::string, double>;

  // BM25, with its usual constants.
  double similarity(const Candidate& candidate, const Weights& weights) const {
    const double damping = 1.2 * (0.25 + (0.75 * static_cast<double>(candidate.own_text.size()) / mean_length_));
    double sum = 0;
    for (const auto& [term, count] : candidate.terms) {
      if (const auto weight = weights.find(term); weight != weights.end())
        sum += weight->second * among_code_.of(term) * count / (count + damping);
    }
    return sum;
  }

  double share_of(const TermCounts& terms, const TermCounts& others) const {
    double shared = 0, all = 0;
    for (const auto& [term, count] : terms) {
      all += among_code_.of(term);
      shared += others.contains(term) ? among_code_.of(term) : 0;
    }
    return all > 0 ? shared / all : 0;
  }

  std::set<std::string, std::less<>> in_code_, in_messages_;
  TermCounts of_titles_, of_files_;
  Weights of_tests_, of_failures_;
  TermRarity among_code_;
  double mean_length_ = 0;
};

void scale_to_one(std::vector<Candidate>& candidates, double Signals::* signal) {
  double most = 0;
  for (const auto& candidate : candidates) most = std::max(most, candidate.signals.*signal);
  for (auto& candidate : candidates) candidate.signals.*signal /= most > 0 ? most : 1;
}

void sort_by_likelihood(std::vector<Candidate>& candidates) {
  double total = 0;
  for (const auto& candidate : candidates) total += std::exp(candidate.signals.score());
  for (auto& candidate : candidates) candidate.ranked.likelihood = std::exp(candidate.signals.score()) / total;
  std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& each) { return each.ranked.likelihood; });
}

// Coverage says nothing of a table that runs once as its file loads, and little of a helper that every test runs.
void add_uses(std::vector<Candidate>& sorted) {
  constexpr std::size_t kLikelySections = 8;
  std::map<std::string, double, std::less<>> likelihood_of_users;
  for (const auto& user : sorted | std::views::take(kLikelySections)) {
    for (const auto& name : names_in(user.own_text))
      likelihood_of_users[name] += name != user.ranked.section.short_name() ? user.ranked.likelihood : 0;
  }
  for (auto& candidate : sorted) {
    const auto users = likelihood_of_users.find(candidate.ranked.section.short_name());
    if (users != likelihood_of_users.end()) candidate.signals.is_used = std::sqrt(users->second);
  }
}

}  // namespace

std::vector<RankedSection> rank_sections(const std::vector<Source>& files, const Clues& clues, const Scope& scope) {
  std::vector<Candidate> candidates;
  for (const auto& file : files) {
    const bool is_read_only = scope.refusal(file.path()).has_value();
    for (auto& candidate : candidates_in(file))
      candidates.emplace_back(std::move(candidate)).signals.is_read_only = is_read_only ? 1 : 0;
  }
  const Spectrum spectrum(clues.traced);
  const auto frames = frame_weights(clues.failures, files);
  const Query query(clues, candidates);
  for (auto& candidate : candidates) {
    add_places(candidate, frames, clues.edited);
    add_coverage(candidate, spectrum);
    query.add_signals(candidate);
    candidate.signals.is_function = candidate.ranked.section.is_function ? 1 : 0;
    candidate.signals.size = std::log1p(candidate.own_text.size());
  }
  scale_to_one(candidates, &Signals::suspiciousness);
  scale_to_one(candidates, &Signals::shared_text);
  scale_to_one(candidates, &Signals::shared_failure);
  sort_by_likelihood(candidates);
  add_uses(candidates);
  sort_by_likelihood(candidates);

  std::vector<RankedSection> ranked;
  ranked.reserve(candidates.size());
  for (auto& candidate : candidates) ranked.push_back(std::move(candidate.ranked));
  return ranked;
}

}  // namespace regreen
