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

class Query {
 public:
  explicit Query(const Language& language) {
    const std::string_view text = asset(fmt::format("queries/{}", language.queries));
    std::uint32_t offset = 0;
    TSQueryError error{};
    query_.reset(ts_query_new(language.grammar(), text.data(), text.size(), &offset, &error));
    if (!query_) {
      throw std::logic_error(
          fmt::format("{}:{} is not valid {}", language.queries, line_at(text, offset), language.name));
    }
    for (std::uint32_t pattern = 0; pattern < ts_query_pattern_count(query_.get()); ++pattern) {
      predicates_.push_back(predicates_of(pattern));
    }
  }

  MatchesByRole run(const Node& root, std::string_view text) const {
    const std::unique_ptr<TSQueryCursor, void (*)(TSQueryCursor*)> cursor(ts_query_cursor_new(),
                                                                          ts_query_cursor_delete);
    ts_query_cursor_exec(cursor.get(), query_.get(), root.raw());
    MatchesByRole found;
    for (TSQueryMatch raw; ts_query_cursor_next_match(cursor.get(), &raw);) {
      if (!satisfied(raw, text)) continue;
      Match match;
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

  std::vector<Predicate> predicates_of(std::uint32_t pattern) const {
    std::uint32_t count = 0;
    const TSQueryPredicateStep* steps = ts_query_predicates_for_pattern(query_.get(), pattern, &count);
    std::vector<Predicate> predicates;
    for (std::uint32_t i = 0; i < count; i += 4) {  // name, capture, regex, end
      const auto regex = Regex::parse(name_of(ts_query_string_value_for_id, steps[i + 2].value_id));
      if (!regex) throw std::logic_error(regex.error().message);
      predicates.push_back(
          {name_of(ts_query_string_value_for_id, steps[i].value_id) == "match?", steps[i + 1].value_id, *regex});
    }
    return predicates;
  }

  bool satisfied(const TSQueryMatch& match, std::string_view text) const {
    for (const auto& predicate : predicates_[match.pattern_index]) {
      for (const auto& capture : std::span(match.captures, match.capture_count)) {
        if (capture.index != predicate.capture) continue;
        if (predicate.regex.search(Node(capture.node, text).text()) != predicate.wanted) return false;
      }
    }
    return true;
  }

  std::unique_ptr<TSQuery, void (*)(TSQuery*)> query_{nullptr, ts_query_delete};
  std::vector<std::vector<Predicate>> predicates_;
};

// Compiling takes longer than most runs of it, and most runs meet one language.
const Query& query_of(const Language& language) {
  static std::mutex mutex;
  static std::map<const Language*, Query> compiled;
  const std::scoped_lock guard(mutex);
  return compiled.try_emplace(&language, language).first->second;
}

}  // namespace

MatchesByRole run_queries(const Language& language, const Node& root, std::string_view text) {
  return query_of(language).run(root, text);
}

}  // namespace regreen
