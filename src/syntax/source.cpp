#include "syntax/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace regreen {
namespace {

constexpr std::size_t kMaxTokens = 500'000;

std::shared_ptr<TSTree> parse_as(const Language& language, std::string_view text) {
  const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), language.grammar());
  return {ts_parser_parse_string(parser.get(), nullptr, text.data(), text.size()), ts_tree_delete};
}

// Throws if the tree is too deep: rules and checks recurse, and query time is quadratic in the depth.
void check_nesting(TSNode root, const std::string& path) {
  constexpr unsigned kMaxDepth = 3000;
  if (ts_node_descendant_count(root) <= kMaxDepth) return;
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  unsigned depth = 0;
  do {
    while (ts_tree_cursor_goto_first_child(&cursor)) ++depth;
    while (depth > 0 && depth <= kMaxDepth && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      --depth;
    }
  } while (depth > 0 && depth <= kMaxDepth);
  ts_tree_cursor_delete(&cursor);
  if (depth > 0) throw std::range_error(fmt::format("{} nests deeper than the limit of {} levels", path, kMaxDepth));
}

std::vector<const Match*> outer_matches(const Matches& matches) {
  std::vector<const Match*> outer, open;
  for (const auto& match : matches) {
    while (!open.empty() && !open.back()->node.span().holds(match.node.span())) open.pop_back();
    outer.push_back(open.empty() ? nullptr : open.back());
    open.push_back(&match);
  }
  return outer;
}

}  // namespace

bool Source::is_small_enough(std::string_view text) {
  std::size_t tokens = 0;
  bool in_word = false;
  for (const unsigned char byte : text.size() > kMaxTokens ? text : "") {
    const bool is_letter = std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
    if (std::isspace(byte) == 0 && !(is_letter && in_word)) ++tokens;
    in_word = is_letter;
  }
  return tokens <= kMaxTokens;
}

Source::Source(std::string path, std::string text) {
  if (!is_small_enough(text))
    throw std::range_error(fmt::format("{} is over the limit of {} words and symbols for a file", path, kMaxTokens));
  const auto state = std::make_shared<State>(State{std::move(path), std::move(text)});
  state_ = state;
  parse(*state);
  if (language() != nullptr) state->matches = run_queries(*language(), "queries", root(), state->text);
  for (const auto& [role, matches] : state->matches) state->outer[role] = outer_matches(matches);
  state->literals = language() != nullptr ? collect_literals() : scan_literals(state->text);
}

void Source::parse(State& state) {
  for (const Language* language : languages_of(state.path)) {
    auto tree = parse_as(*language, state.text);
    check_nesting(ts_tree_root_node(tree.get()), state.path);
    const Node root(ts_tree_root_node(tree.get()), state.text);
    if (state.tree && root.errors().size() >= state.root.errors().size()) continue;
    state.language = language;
    state.tree = std::move(tree);
    state.root = root;
    if (root.errors().empty()) return;
  }
}

Literals Source::collect_literals() const {
  using enum Literal::Kind;
  Literals found;
  for (const auto& [role, kind] : {std::pair{"number", number}, {"string", string}, {"boolean", boolean}}) {
    for (const auto& match : find(role)) found.push_back(Literal::read(kind, text(), match.node.span()));
  }
  std::ranges::sort(found, {}, [](const Literal& literal) { return literal.span.begin; });
  return found;
}

const Matches& Source::find(std::string_view role) const {
  static const Matches none;
  const auto found = state_->matches.find(role);
  return found != state_->matches.end() ? found->second : none;
}

const Match* Source::enclosing(std::string_view role, Span span) const {
  const Matches& matches = find(role);
  const auto later =
      std::ranges::upper_bound(matches, span.begin, {}, [](const Match& m) { return m.node.span().begin; });
  if (later == matches.begin()) return nullptr;
  const auto& outer = state_->outer.find(role)->second;
  const Match* match = &*std::prev(later);
  while (match != nullptr && !match->node.span().holds(span)) match = outer[match - matches.data()];
  return match;
}

Node Source::node_at(Span span) const {
  if (!root()) return {};
  Node node(ts_node_named_descendant_for_byte_range(root().raw(), span.begin, span.end), text());
  while (node.parent() && node.parent().span() == span) node = node.parent();
  return node;
}

bool Source::is_label(const Literal& literal) const {
  const Match* label = enclosing("label", literal.span);
  return label != nullptr && label->node.span() == literal.span;
}

std::vector<Node> Source::comments() const {
  std::vector<Node> found;
  root().walk([&](const Node& node) {
    if (node.is_comment()) found.push_back(node);
    return !node.is_comment();
  });
  return found;
}

Literals Source::literals_in(Span span) const {
  const auto start = [](const Literal& literal) { return literal.span.begin; };
  return {std::ranges::lower_bound(literals(), span.begin, {}, start),
          std::ranges::lower_bound(literals(), span.end, {}, start)};
}

std::string name_in(const Match& match) {
  const std::string_view name = match["name"].text();
  return Literal::read(Literal::Kind::string, name, {0, name.size()}).value;
}

}  // namespace regreen
