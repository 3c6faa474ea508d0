#include "syntax/node.h"

#include "base/text.h"

namespace regreen {

Node Node::field(std::string_view name) const {
  return *this ? Node(ts_node_child_by_field_name(node_, name.data(), name.size()), source_) : Node();
}

std::vector<Node> Node::children() const {
  std::vector<Node> found;
  walk([&](const Node& node) {
    if (node != *this && !node.is_comment()) found.push_back(node);
    return node == *this;
  });
  return found;
}

std::vector<Node> Node::named_children() const {
  std::vector<Node> found = children();
  std::erase_if(found, [](const Node& node) { return !node.named(); });
  return found;
}

void Node::walk(const std::function<bool(const Node&)>& visit) const {
  if (!*this) return;
  // A cursor, since generated code nests deeper than the call stack allows.
  TSTreeCursor cursor = ts_tree_cursor_new(node_);
  for (bool more = true; more;) {
    if (visit(Node(ts_tree_cursor_current_node(&cursor), source_)) && ts_tree_cursor_goto_first_child(&cursor))
      continue;
    while (more && !ts_tree_cursor_goto_next_sibling(&cursor)) more = ts_tree_cursor_goto_parent(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
}

std::vector<Node> Node::tokens() const {
  std::vector<Node> found;
  walk([&](const Node& node) {
    const bool string = node.kind() == "string" || node.kind().ends_with("string_literal");
    const bool leaf = string || ts_node_child_count(node.node_) == 0;
    if (leaf && !node.is_comment() && !trim(node.text()).empty()) found.push_back(node);
    return !leaf && !node.is_comment();
  });
  return found;
}

std::vector<Node> Node::errors() const {
  std::vector<Node> found;
  walk([&](const Node& node) {
    const bool error = ts_node_is_error(node.node_) || ts_node_is_missing(node.node_);
    if (error) found.push_back(node);
    return !error && ts_node_has_error(node.node_);
  });
  return found;
}

std::string Node::rewritten(const std::function<std::optional<std::string>(const Node&)>& replace) const {
  const std::size_t start = span().begin;
  Edits edits;
  walk([&](const Node& node) {
    auto text = node != *this && node.named() ? replace(node) : std::nullopt;
    if (text) edits.push_back({{node.span().begin - start, node.span().end - start}, std::move(*text)});
    return !text;
  });
  return apply_edits(text(), std::move(edits));
}

}  // namespace regreen
