#include "judge/changed_file.h"

#include <map>

namespace regreen {
namespace {

// The items of `after` beyond those that `before` has with the same key.
template <class T, class Key>
std::vector<T> surplus(const std::vector<T>& before, const std::vector<T>& after, Key key) {
  std::map<std::string, int> old;
  for (const auto& item : before) ++old[key(item)];
  std::vector<T> added;
  for (const auto& item : after) {
    if (--old[key(item)] < 0) added.push_back(item);
  }
  return added;
}

Literals literals_outside_tests(const Source& source) {
  Literals literals = source.literals();
  std::erase_if(literals, [&](const Literal& literal) { return source.enclosing("test", literal.span) != nullptr; });
  return literals;
}

}  // namespace

Matches ChangedFile::added(std::string_view role) const {
  Matches found = surplus(before.find(role), after.find(role), [](const Match& m) { return canonical(m.node); });
  std::erase_if(found, [&](const Match& match) { return after.enclosing("test", match.node.span()) != nullptr; });
  return found;
}

Literals ChangedFile::added_literals() const {
  return surplus(literals_outside_tests(before), literals_outside_tests(after), [](const auto& l) { return l.value; });
}

std::vector<Node> ChangedFile::added_comments() const {
  return surplus(before.comments(), after.comments(), [](const Node& n) { return std::string(trim(n.text())); });
}

ChangedFiles parse_change(const ChangeSet& change) {
  ChangedFiles files;
  for (const auto& [path, file] : change) {
    files.push_back({Source(path, file.before.value_or("")), Source(path, file.after.value_or(""))});
  }
  return files;
}

std::string canonical(const Node& node) {
  std::string text;
  for (const auto& token : node.tokens()) text.append(replace_all(token.text(), "\r\n", "\n")).append(" ");
  return text;
}

}  // namespace regreen
