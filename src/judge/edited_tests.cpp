#include "judge/edited_tests.h"

#include <algorithm>

#include "judge/file_roles.h"

namespace regreen {
namespace {

using Tokens = std::vector<Node>;

Strings texts_of(const Tokens& tokens) {
  Strings texts;
  for (const auto& token : tokens) texts.emplace_back(token.text());
  return texts;
}

// With the depth of each statement, since moving a line of Python out of a `with` block changes no token.
Strings shape_of(const Tokens& tokens) {
  Strings shape = texts_of(tokens);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    for (Node outer = tokens[i].parent(); outer; outer = outer.parent())
      shape[i] += outer.kind() == "block" ? "\t" : "";
  }
  return shape;
}

Tokens tokens_where(const Source& source, const std::function<bool(Span)>& is_wanted) {
  Tokens tokens = source.root().tokens();
  std::erase_if(tokens, [&](const Node& token) { return !is_wanted(token.span()); });
  return tokens;
}

Tokens tokens_outside_tests(const Source& source) {
  return tokens_where(source, [&](Span span) { return source.enclosing("test", span) == nullptr; });
}

// The tokens of the tests inside a source file.
Tokens tokens_of_inner_tests(const Source& source) {
  return tokens_where(source, [&](Span span) {
    return source.enclosing("test", span) != nullptr || source.enclosing("test_module", span) != nullptr;
  });
}

// The tokens of all tests with this name. Empty if the title is not a literal.
Tokens tokens_of_test(const Source& source, const std::string& name) {
  Tokens tokens;
  for (const auto& test : source.find("test")) {
    if (name_in(test) == name) append(tokens, test.node.tokens());
  }
  return tokens;
}

WordSet words_dropped(const Tokens& before, const Tokens& after) {
  std::map<std::string_view, int> left;
  for (const auto& token : after) ++left[token.text()];
  Tokens dropped;
  std::ranges::copy_if(before, std::back_inserter(dropped),
                       [&](const Node& token) { return --left[token.text()] < 0; });
  return words_of(dropped);
}

bool edits_tests(const ChangedFile& file) {
  const auto& [before, after] = std::tie(file.before, file.after);
  if (!is_test_file(file.path()) && !is_runner_setting(file.path()))
    return before.language() != nullptr && !before.language()->dynamic &&
           shape_of(tokens_of_inner_tests(before)) != shape_of(tokens_of_inner_tests(after));
  return before.root() ? shape_of(before.root().tokens()) != shape_of(after.root().tokens())
                       : before.text() != after.text();
}

}  // namespace

EditedTests::EditedTests(const ChangedFiles& files, const std::map<std::string, std::string>& old_paths) {
  for (const auto& file : files) {
    if (!edits_tests(file)) continue;
    const Tokens before = tokens_outside_tests(file.before), after = tokens_outside_tests(file.after);
    files_.emplace(
        old_paths.contains(file.path()) ? old_paths.at(file.path()) : file.path(),
        File{file, shape_of(before) != shape_of(after) || !file.before.root(), words_dropped(before, after)});
    edits_a_helper_ |=
        file.before.find("test").empty() && (!file.before.text().empty() || file.after.find("test").empty());
  }
}

Strings EditedTests::test_files() const {
  Strings paths;
  for (const auto& [path, file] : files_) {
    if (!file.versions.before.find("test").empty()) paths.push_back(path);
  }
  return paths;
}

bool EditedTests::affects(const TestResult& test) const {
  const auto found = files_.find(test.file);
  // A runner that names no file may have run any of them.
  if (found == files_.end()) return edits_a_helper_ || test.file.empty();
  const File& file = found->second;
  const Tokens before = tokens_of_test(file.versions.before, test.name);
  return edits_a_helper_ || file.changes_shared_code || before.empty() ||
         shape_of(before) != shape_of(tokens_of_test(file.versions.after, test.name));
}

WordSet EditedTests::words_of(const TestResult& test) const {
  const auto found = files_.find(test.file);
  return found != files_.end() ? regreen::words_of(tokens_of_test(found->second.versions.before, test.name))
                               : WordSet();
}

WordSet EditedTests::dropped_from(const TestResult& test) const {
  WordSet words;
  for (const auto& [path, file] : files_) {
    words.insert(file.dropped_from_shared_code.begin(), file.dropped_from_shared_code.end());
    if (path == test.file)
      words.merge(words_dropped(tokens_of_test(file.versions.before, test.name),
                                tokens_of_test(file.versions.after, test.name)));
  }
  return words;
}

int EditedTests::line_of(const TestResult& test) const {
  for (const auto& [path, file] : files_) {
    const Tokens tokens = file.versions.path() == test.file ? tokens_of_test(file.versions.after, test.name) : Tokens();
    if (!tokens.empty()) return tokens.front().line();
  }
  return 0;
}

}  // namespace regreen
