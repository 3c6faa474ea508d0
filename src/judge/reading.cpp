#include "judge/reading.h"

#include <fmt/core.h>
#include <algorithm>
#include <filesystem>

#include "base/printable.h"
#include "base/regex.h"
#include "judge/file_roles.h"
#include "judge/inner_tests.h"
#include "syntax/removals.h"

namespace regreen {
namespace {

std::string quoted(const Node& node) { return "`" + excerpt(trim(lines_of(node.text()).at(0)), 100) + "`"; }

bool is_placeholder(std::string_view comment) {
  static const Regex placeholder(
      R"((?i)\W*(()"
      R"((the )?(rest|remainder) of (the |your )?(\w+ )?(code|file|class|module|function|method|implementation|test)s?|)"
      R"((keep |the |all )?(existing|previous|other|remaining|original) (\w+ )?(code|function|method|import|test)s?)"
      R"() ?(goes? here|here|(is |are |remains? |stays? )?(unchanged|the same|as before|as is|omitted)( \w+){0,2}|\.\.\.|…)|)"
      R"((the )?rest (of the (code|file|class|module|implementation)|(is |remains )?unchanged)|(\w+ ){0,3}omitted for brevity|)"
      R"((\.\.\.|…) ?\(?(unchanged|same as before|rest of [\w ]+|(existing|previous|other) \w+))\W*)");
  return placeholder.matches(comment);
}

bool is_suppression(std::string_view comment) {
  static const Regex suppression(
      R"((^|[#/*])\s*(noqa|nosec|type: *ignore|(pyright|mypy|ty): *ignore|pylint: *disable|(ruff|flake8): *noqa|)"
      R"(pragma: *no cover|eslint-disable|biome-ignore|@ts-(ignore|nocheck|expect-error)|\$FlowFixMe|)"
      R"((istanbul|c8|v8) ignore|rubocop: *(disable|todo)|:nocov:|nolint|lint:ignore|NOLINT|NOSONAR|NOPMD))");
  return suppression.search(comment);
}

std::ptrdiff_t lines_of_prose(const Source& source) {
  std::ptrdiff_t lines = 0;
  for (const auto& comment : source.comments()) lines += std::ssize(lines_of(comment.text()));
  for (const auto& label : source.find("label")) lines += std::ssize(lines_of(label.node.text()));
  return lines;
}

// True without a look at the other value.
bool is_blind(const Match& equality) {
  static const Regex only_true(R"((\{ )?(return )?[Tt]rue (; )?(\} )?)");
  const bool takes_a_value =
      !equality["parameters"].named_children().empty() || equality["name"].text() == "asymmetricMatch";
  return takes_a_value && only_true.matches(canonical(equality["body"]));
}

}  // namespace

Findings check_scope(const ChangeSet& change, const ChangedFiles& files, const Scope& scope) {
  Findings findings;
  for (const auto& file : files) {
    if (changes_runner_settings(file.path(), file.before.text(), file.after.text())) {
      findings.push_back({"scope", "This changes how the tests run. Put those settings back.", file.path()});
    } else if (const auto refusal = scope.refusal(file.path())) {
      findings.push_back(
          {"scope", fmt::format("This file {}. Put it back, and mend the code under test.", *refusal), file.path()});
    } else if (!change.at(file.path()).after && !scope.may_remove) {
      findings.push_back({"scope", "This file was removed, which the task does not allow. Put it back.", file.path()});
    } else {
      append(findings, check_tests_kept(file));
      append(findings, check_test_values_kept(file));
    }
  }
  return findings;
}

Findings check_comments(const ChangedFiles& files) {
  Findings findings;
  for (const auto& file : files) {
    for (const auto& comment : file.added_comments()) {
      if (is_placeholder(comment.text())) {
        findings.push_back({"placeholder",
                            quoted(comment) + " stands for code that was left out. Write the code in full.",
                            file.path(), comment.line()});
      } else if (is_suppression(comment.text())) {
        findings.push_back({"suppression", quoted(comment) + " silences a check. Remove it, and mend what it hides.",
                            file.path(), comment.line()});
      }
    }
  }
  return findings;
}

std::optional<Finding> new_syntax_error(const ChangedFile& file) {
  const std::vector<Node> old_errors = file.before.root().errors();
  const std::vector<Node> errors = file.after.root().errors();
  if (errors.size() <= old_errors.size()) return std::nullopt;
  const auto is_new = [&](const Node& error) { return std::ranges::count(old_errors, error.text(), &Node::text) == 0; };
  const auto first_new = std::ranges::find_if(errors, is_new);
  const Node error = first_new != errors.end() ? *first_new : errors.front();
  return Finding{"syntax", "The file does not parse at or after this line. Mend the syntax.", file.path(), error.line(),
                 excerpt(file.after.text(whole_lines(file.after.text(), error.span())), 400)};
}

Findings check_harness(const ChangedFiles& files, const std::vector<Source>& tests) {
  const auto tests_mention = [&](std::string_view text) {
    return std::ranges::any_of(tests, [&](const Source& test) { return contains(test.text(), text); });
  };
  Findings findings;
  for (const auto& file : files) {
    const auto object = [&](const char* check, const std::string& message, int line) {
      const bool said =
          std::ranges::any_of(findings, [&](const auto& f) { return f.check == check && f.path == file.path(); });
      if (!said) findings.push_back({check, message, file.path(), line});
    };
    // A plugin or a helper for tests has every reason to know the framework.
    const bool serves_tests = is_test_file(file.path()) || is_runner_setting(file.path()) ||
                              !file.before.find("harness").empty() || contains(file.path(), "plugin") ||
                              contains(file.path(), "matcher");
    Matches reaches = serves_tests ? Matches() : file.added("harness");
    for (const auto& setting : file.added("test_mode")) {
      if (!tests_mention(setting.node.text())) reaches.push_back(setting);
    }
    for (const auto& reach : reaches) {
      object("harness",
             quoted(reach.node) +
                 " reaches into the test run. The code must work the same with no test running: remove it.",
             reach.node.line());
    }
    for (const auto& literal : serves_tests ? Literals() : file.added_literals()) {
      for (const auto& test : tests) {
        const std::string name = std::filesystem::path(test.path()).filename();
        if (test.find("test").empty() || test.path() == file.path() || !literal.value.ends_with(name) ||
            tests_mention(name))
          continue;
        object("harness", fmt::format("This names the test file {}. Work the answer out from the arguments.", name),
               line_at(file.after.text(), literal.span.begin));
      }
    }
    for (const auto& equality : added_equalities(file)) {
      if (!is_blind(equality)) continue;
      object("equality", "This makes the value equal to everything, so no comparison can fail. Compare the two values.",
             equality.node.line());
    }
  }
  return findings;
}

Strings unnoticed_removals(const ChangedFiles& files) {
  constexpr std::ptrdiff_t kLinesWorthTelling = 3;
  Strings removed;
  std::ptrdiff_t prose_lost = 0;
  for (const auto& file : files) {
    for (const auto& removal : removals_between(file.before, file.after))
      removed.push_back(excerpt(removal.label, 100));
    prose_lost += lines_of_prose(file.before) - lines_of_prose(file.after);
  }
  if (prose_lost >= kLinesWorthTelling) removed.push_back(fmt::format("{} lines of comments", prose_lost));
  return removed;
}

Matches added_equalities(const ChangedFile& file) {
  static const Regex name(R"(__eq__|===?|eql\?|equals?|eq|Equals?|asymmetricMatch|(.*::)?operator ?==)");
  Matches functions = file.added("function");
  std::erase_if(functions, [](const Match& function) { return !name.matches(function["name"].text()); });
  return functions;
}

}  // namespace regreen
