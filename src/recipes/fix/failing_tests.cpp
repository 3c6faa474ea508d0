#include "recipes/fix/failing_tests.h"

#include <algorithm>

#include "recipes/fix/line_choice.h"
#include "recipes/fix/terms.h"
#include "syntax/definitions.h"
#include "syntax/outline.h"
#include "syntax/statements.h"

namespace regreen {
namespace {

struct FailingTest {
  Node node;
  std::vector<int> key_lines;  // where it fails, and where its failing cases are written
};

bool holds_line(const Node& node, int line) {
  const auto [first, last] = line_range_of(node);
  return first <= line && line <= last;
}

std::vector<int> lines_in(const Source& file, const Failure& failure) {
  std::vector<int> lines;
  for (const auto& place : failure.places) {
    if (place.path == file.path()) lines.push_back(place.line);
  }
  return lines;
}

// The innermost match of `role` that holds the line.
Node innermost_at(const Source& file, std::string_view role, int line) {
  Node found;
  for (const auto& match : file.find(role)) {
    if (holds_line(match.node, line)) found = match.node;
  }
  return found;
}

// The line that spells the case's name, as in `TestTotal/empty_cart` or `test_total[empty]`.
std::optional<int> line_of_case(const Source& file, const Node& test, const Failure& failure) {
  const std::size_t at = failure.name.empty() ? std::string::npos : failure.id.rfind(failure.name);
  if (at == std::string::npos || failure.id.size() < at + failure.name.size() + 3) return std::nullopt;
  std::string name = failure.id.substr(at + failure.name.size() + 1);
  if (name.ends_with(']')) name.pop_back();
  name.erase(0, name.rfind('/') + 1);
  for (const auto& literal : file.literals_in(with_decorators(test).span())) {
    if (replace_all(literal.value, " ", "_") == replace_all(name, " ", "_"))
      return line_at(file.text(), literal.span.begin);
  }
  return std::nullopt;
}

// For a file that does not load: the tests that use a name of the line at which it stops and of the error's message.
std::vector<FailingTest> tests_behind_error(const Source& file, const Failures& failures) {
  std::set<std::string, std::less<>> named;
  for (const auto& failure : failures) {
    for (const auto line : lines_of(failure.message)) {
      if (contains(line, "Error")) named.merge(names_in(line));
    }
  }
  std::set<std::string, std::less<>> imported;
  for (const auto& import : file.find("import")) imported.merge(names_in(import.node.text()));
  std::erase_if(named, [&](const auto& name) { return !imported.contains(name) || has({"import", "from"}, name); });
  std::vector<FailingTest> using_name, all;
  for (const auto& test : file.find("test")) {
    const auto is_used = [&](const std::string& name) { return has_word(with_decorators(test.node).text(), name); };
    if (std::ranges::any_of(named, is_used)) using_name.push_back({test.node});
    all.push_back({test.node});
  }
  return using_name.empty() ? all : using_name;
}

// The failing tests, each followed by the helpers of the file in which it fails.
std::vector<FailingTest> failing_tests_in(const Source& file, const Failures& failures) {
  std::vector<FailingTest> tests;
  const auto add = [&](const Node& node, std::optional<int> line) {
    if (!node) return;
    auto known = std::ranges::find(tests, node, &FailingTest::node);
    if (known == tests.end()) known = tests.insert(known, {node});
    if (line) known->key_lines.push_back(*line);
  };
  for (const auto& failure : failures) {
    if (const Node test = failure.id.empty() ? Node() : test_of(file, failure))
      add(test, line_of_case(file, test, failure));
    for (const int line : lines_in(file, failure)) {
      const Node test = innermost_at(file, "test", line);
      // A subtest's stack passes through its parent.
      const auto is_within_it = [&](const FailingTest& other) { return other.node != test && test.holds(other.node); };
      if (std::ranges::none_of(tests, is_within_it)) add(test ? test : innermost_at(file, "function", line), line);
    }
  }
  const auto is_a_test = [](const Failure& failure) { return !failure.id.empty(); };
  return tests.empty() && std::ranges::none_of(failures, is_a_test) ? tests_behind_error(file, failures) : tests;
}

// Set-up that runs before the tests, and the helpers and values that the chosen lines name.
void add_what_tests_use(const Source& file, const std::vector<FailingTest>& tests, LineChoice& choice) {
  const auto is_visible = [&](const Node& node) {
    const Node block = statement_around(with_decorators(node)).parent();
    return std::ranges::any_of(
        tests, [&](const FailingTest& test) { return block.holds(test.node) && !test.node.holds(node); });
  };
  for (const auto& fixture : file.find("fixture")) {
    const bool is_on_demand = fixture.node.parent().kind() == "decorated_definition";
    if (!is_on_demand && is_visible(fixture.node)) choice.add_if_it_fits(fixture.node);
  }
  std::vector<std::pair<std::string, Node>> named;
  for (const auto& definition : definitions_in(file)) named.emplace_back(definition.name, definition.node);
  for (const char* role : {"function", "binding"}) {
    for (const auto& match : file.find(role)) named.emplace_back(name_in(match), match.node);
  }
  const auto used = names_in(choice.text());
  for (const auto& [name, node] : named) {
    const auto holds_it = [&](const FailingTest& test) { return node.holds(test.node); };
    if (used.contains(name) && is_visible(node) && std::ranges::none_of(tests, holds_it))
      choice.add_if_it_fits(with_decorators(node));
  }
  const auto is_used = [&](const Node& token) {
    return contains(token.kind(), "identifier") && used.contains(token.text());
  };
  for (const auto& import : file.find("import")) {
    if (std::ranges::any_of(import.node.tokens(), is_used) || contains(import.node.text(), "*"))
      choice.add_if_it_fits(import.node);
  }
}

}  // namespace

Node test_of(const Source& file, const Failure& failure) {
  for (const int line : lines_in(file, failure)) {
    if (const Node test = innermost_at(file, "test", line)) return test;
  }
  Node by_name;
  std::ptrdiff_t best_fit = -1;
  for (const auto& test : file.find("test")) {
    if (name_in(test) != failure.name || (!failure.file.empty() && failure.file != file.path())) continue;
    const auto fit = std::ranges::count_if(file.find("label"), [&](const Match& label) {
      const std::string title = Literal::read(Literal::Kind::string, file.text(), label.node.span()).value;
      return statement_around(label.node).holds(test.node) && contains(failure.id, title);
    });
    if (std::exchange(best_fit, std::max(fit, best_fit)) < fit) by_name = test.node;
  }
  return by_name;
}

std::set<int> lines_of_failing_tests(const Source& file, const Failures& failures, std::size_t byte_budget) {
  LineChoice choice(file, byte_budget);
  std::vector<FailingTest> tests = failing_tests_in(file, failures);
  std::vector<FailingTest> shown;
  for (const auto& test : tests) {
    // Leaves room for a second test, and for the set-up.
    if (choice.bytes() > byte_budget * 3 / 4) break;
    const auto [first, last] = line_range_of(with_decorators(test.node));
    std::vector<int> key_lines = test.key_lines;
    key_lines.push_back(line_range_of(test.node).second);
    choice.add_whole_or_around(first, last, key_lines, shown.empty() ? byte_budget : byte_budget / 2);
    choice.add_lines(opening_lines_around(test.node));
    choice.add_lines({test.node.line()});
    shown.push_back(test);
  }
  add_what_tests_use(file, shown, choice);

  std::vector<int> elsewhere;  // in a script, a helper or a test that the grammar does not show
  for (const auto& failure : failures) append(elsewhere, lines_in(file, failure));
  std::erase_if(elsewhere, [&](int line) {
    return std::ranges::any_of(tests, [&](const FailingTest& test) { return holds_line(test.node, line); });
  });
  const auto may_be_here = [&](const Failure& failure) { return failure.file.empty() || failure.file == file.path(); };
  if (tests.empty() &&
      (!elsewhere.empty() || file.language() == nullptr || std::ranges::any_of(failures, may_be_here))) {
    choice.add_whole_or_around(1, choice.line_count(), elsewhere, byte_budget);
  } else {
    for (const int line : elsewhere) choice.add_if_it_fits(line, line);
  }
  return choice.lines();
}

}  // namespace regreen
