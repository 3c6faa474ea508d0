#include "syntax/query.h"

#include <fmt/core.h>
#include <algorithm>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>

#include "base/assets.h"
#include "base/regex.h"

namespace regreen {
namespace {

// (#match? @capture "regex") or (#not-match? ...)
struct Predicate {
  bool wanted;
  std::uint32_t capture;
  Regex regex;
};

struct Pattern {
  std::vector<Predicate> predicates;
  Directives directives;
};

class Query {
 public:
  Query(const Language& language, const std::string& file) {
    const std::string_view text = asset(file);
    std::uint32_t offset = 0;
    TSQueryError error{};
    query_.reset(ts_query_new(language.grammar(), text.data(), text.size(), &offset, &error));
    if (!query_) {
      throw std::logic_error(fmt::format("{}:{} is not valid {}", file, line_at(text, offset), language.name));
    }
    for (std::uint32_t pattern = 0; pattern < ts_query_pattern_count(query_.get()); ++pattern) {
      patterns_.push_back(read_pattern(pattern));
    }
  }

  MatchesByRole run(const Node& root, std::string_view text) const {
    const std::unique_ptr<TSQueryCursor, void (*)(TSQueryCursor*)> cursor(ts_query_cursor_new(),
                                                                          ts_query_cursor_delete);
    ts_query_cursor_exec(cursor.get(), query_.get(), root.raw());
    MatchesByRole found;
    for (TSQueryMatch raw; ts_query_cursor_next_match(cursor.get(), &raw);) {
      if (!satisfied(raw, text)) continue;
      Match match{.directives = &patterns_[raw.pattern_index].directives};
      std::string role;
      for (const auto& capture : std::span(raw.captures, raw.capture_count)) {
        const std::string name = name_of(ts_query_capture_name_for_id, capture.index);
        if (contains(name, ".")) {
          match.parts.emplace(name.substr(name.find('.') + 1), Node(capture.node, text));
        } else if (!name.starts_with('_')) {
          role = name;
          match.node = Node(capture.node, text);
        }
      }
      found[role].push_back(std::move(match));
    }
    for (auto& [role, matches] : found) {
      std::ranges::stable_sort(matches, {}, [](const Match& match) { return match.node.span().begin; });
    }
    return found;
  }

 private:
  std::string name_of(const char* (*lookup)(const TSQuery*, std::uint32_t, std::uint32_t*), std::uint32_t id) const {
    std::uint32_t length = 0;
    const char* name = lookup(query_.get(), id, &length);
    return {name, length};
  }

  // Each step is a name, a capture or a string, or else ends a predicate or a directive.
  Pattern read_pattern(std::uint32_t index) const {
    std::uint32_t count = 0;
    const TSQueryPredicateStep* steps = ts_query_predicates_for_pattern(query_.get(), index, &count);
    Pattern pattern;
    Strings words;
    std::uint32_t capture = 0;
    for (const auto& step : std::span(steps, count)) {
      if (step.type == TSQueryPredicateStepTypeCapture) capture = step.value_id;
      if (step.type == TSQueryPredicateStepTypeString)
        words.push_back(name_of(ts_query_string_value_for_id, step.value_id));
      if (step.type != TSQueryPredicateStepTypeDone) continue;
      if (words.front().ends_with('!')) {
        append(pattern.directives[words.front()], {words.begin() + 1, words.end()});
      } else {
        const auto regex = Regex::parse(words.at(1));
        if (!regex) throw std::logic_error(regex.error().message);
        pattern.predicates.push_back({words.front() == "match?", capture, *regex});
      }
      words.clear();
    }
    return pattern;
  }

  bool satisfied(const TSQueryMatch& match, std::string_view text) const {
    for (const auto& predicate : patterns_[match.pattern_index].predicates) {
      for (const auto& capture : std::span(match.captures, match.capture_count)) {
        if (capture.index != predicate.capture) continue;
        if (predicate.regex.search(Node(capture.node, text).text()) != predicate.wanted) return false;
      }
    }
    return true;
  }

  std::unique_ptr<TSQuery, void (*)(TSQuery*)> query_{nullptr, ts_query_delete};
  std::vector<Pattern> patterns_;
};

// Compiling a query takes longer than running it, and most runs use only one language.
const Query& query_of(const Language& language, const std::string& file) {
  static std::mutex mutex;
  static std::map<std::pair<const Language*, std::string>, Query> compiled;
  const std::scoped_lock guard(mutex);
  return compiled.try_emplace({&language, file}, language, file).first->second;
}

}  // namespace

MatchesByRole run_queries(const Language& language, std::string_view folder, const Node& root, std::string_view text) {
  return query_of(language, fmt::format("{}/{}", folder, language.queries)).run(root, text);
}

}  // namespace regreen
