#include "judge/ignored_input.h"

#include <fmt/core.h>
#include <algorithm>

#include "base/regex.h"
#include "judge/test_values.h"

namespace regreen {
namespace {

// The list that `answer` is an item of.
Node list_around(const Source& source, const Literal& answer) {
  static const Regex list(R"(list|tuple|.*array.*|literal_value|token_tree|initializer_list|argument_list|arguments)");
  const Node parent = source.node_at(answer.span).parent();
  return list.matches(parent.kind()) && parent.named_children().size() > 1 ? parent : Node();
}

// The name of the variable that holds `answer` or its list, or "".
std::string holder_of(const Source& source, const Literal& answer) {
  static const Regex assignment(R"((\w+)\s*(?::[^=]*)?=[^=]*$)");
  const Match* binding = source.enclosing("binding", answer.span);
  if (binding != nullptr && source.enclosing("function", answer.span) == nullptr) return name_in(*binding);
  const Node list = list_around(source, answer);
  const Span span = list ? list.span() : answer.span;
  std::string name;
  assignment.search(source.text({whole_lines(source.text(), span).begin, span.begin}), &name);
  return list || source.enclosing("function", span) == nullptr ? name : "";
}

bool reads_a_parameter(const Match& function) {
  const Node body = function["body"];
  return std::ranges::any_of(function.node.tokens(), [&](const Node& token) {
    const bool in_header = token.span().begin >= function["name"].span().end && token.span().end <= body.span().begin;
    return in_header && contains(token.kind(), "identifier") && !contains(token.kind(), "type") &&
           !has({"self", "cls", "str", "int"}, token.text()) && has_word(body.text(), token.text());
  });
}

bool is_given_input(const Match& function, const std::vector<Source>& tests) {
  const Regex call(fmt::format(R"((^|\W){}(\(\s*[^\s)]| +["'\d\[]))", Regex::escape(function["name"].text())));
  return std::ranges::any_of(tests, [&](const Source& test) { return call.search(test.text()); });
}

}  // namespace

bool may_ignore_input(const ChangedFile& file, const Literals& answers, const std::vector<Source>& tests) {
  static const Regex takes_the_next(R"(\.(pop\w*|shift|poll|next|remove(First)?)\b|\bnext\([\w.]+[,)]|\byield\b)");
  const Source& source = file.after;
  const auto is_a_quantity = [](const Literal& answer) { return answer.is_number() && !is_round(answer); };
  if (std::ranges::count_if(answers, is_a_quantity) >= 2) return true;

  const auto is_listed = [&](const Literal& answer) { return bool(list_around(source, answer)); };
  bool reached = false;
  for (const auto& function : source.find("function")) {
    const std::string_view body = function["body"].text();
    Literals own = answers;
    std::erase_if(own, [&](const Literal& answer) {
      return !function.node.span().holds(answer.span) && !has_word(body, holder_of(source, answer));
    });
    reached |= !own.empty();
    if (own.size() < 2) continue;
    const bool listed = std::ranges::all_of(own, is_listed);
    if (listed ? takes_the_next.search(body) : has_word(body, "yield")) return true;
    if (is_given_input(function, tests) && !reads_a_parameter(function)) return true;
  }
  return !reached && std::ranges::any_of(answers, is_listed);  // a lambda or an iterator may read the list
}

}  // namespace regreen
