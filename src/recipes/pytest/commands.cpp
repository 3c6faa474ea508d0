#include "recipes/pytest/commands.h"

#include "base/files.h"
#include "base/printable.h"
#include "base/regex.h"
#include "judge/file_roles.h"
#include "judge/outcomes.h"

namespace regreen::pytest {
namespace {

using Stems = std::set<std::string, std::less<>>;

bool may_hold_commands(const std::string& path) {
  static const Regex name(R"((?i)\.(ya?ml|toml|ini|cfg|json|py|(ba|z)?sh|bat|cmd|ps1|mk|am|nix|spec|cmake)$|)"
                          R"((^|/)(\.?[^./]+|(Dockerfile|Makefile)[^/]*|CMakeLists\.txt)$)");
  static const Regex prose(R"((^|/)(README|CHANGE\w*|NEWS|HISTORY|INSTALL|HACKING|CONTRIBUTING|TODO)$)");
  return name.search(path) && !prose.search(path);
}

// Tests often say in a docstring how to run them. The lines keep their numbers.
std::string without_docstrings(const Module& module) {
  Edits edits;
  for (const Node& statement : module.all("expression_statement")) {
    if (is_docstring(statement))
      edits.push_back({statement.span(), std::string(std::ranges::count(statement.text(), '\n'), '\n')});
  }
  return apply_edits(module.text(), edits);
}

std::string arguments_for_pytest(std::string arguments) {
  static const std::vector<std::pair<Regex, std::string_view>> replacements = {
      {Regex(R"( (-p|--pattern)[ =]\s*(\S+))"), R"( -o python_files=\2)"},
      {Regex(R"( (-t|--top-level-directory)[ =]\s*\S+| (-b|-c|--buffer|--catch|discover)\b)"), ""},
      {Regex(R"( (-s|--start-directory)[ =])"), " "},
      {Regex(R"( (-f|--failfast)\b)"), " -x"},
  };
  static const Regex dotted_name(R"( \w+(\.\w+)*\.(\w|[^p\W]\w|\w[^y\W]|\w{3,})( |$))");
  for (const auto& [pattern, replacement] : replacements) pattern.replace_all(arguments, replacement);
  return dotted_name.search(arguments) ? " --pyargs" + arguments : arguments;
}

// What to do in place of a line that runs TestCase classes only, or "" for any other line.
std::string remedy_for_runner(std::string_view line) {
  static const Regex unittest(R"(^(.*)-m ?unittest2?((?: [^;&|>#]*)?)([;&|>#"')].*)?$)");
  static const Regex other_runner(
      R"(-m["', ]*(unittest2?|xmlrunner|nose2?|green|testtools\.run|twisted\.trial)(["',\s]|$)|)"
      R"(\b(setup|manage)\.py["', ]+(-\w+["', ]+)*test([^\w./-]|$)|\b(nosetests|unit2|stestr run)(["'\s]|$))");
  std::string before, arguments, after;
  if (unittest.search(line, &before, &arguments, &after))
    return fmt::format("Make it `{}-m pytest{}{}`", before, arguments_for_pytest(arguments), after);
  return other_runner.search(line) ? "Run `python -m pytest` in its place" : "";
}

// A file that has moved has no unittest.main(), so as a script it does nothing.
std::string remedy_for_script(std::string_view line, const Stems& moved) {
  static const Regex script(R"((?i)(?:(?:python\S*|coverage run)\s+(?:-(?:[WX] )?\S+\s+)*|(?:^|\s)\./))"
                            R"((?:\S*?[/.])??(\w+)(?:\.py)?(?:["'\s;]|$))");
  std::string stem;
  return script.search(line, &stem) && moved.contains(stem) && !has_word(line, "pytest")
             ? "Give that file to `python -m pytest`"
             : "";
}

std::string remedy_for_loader(std::string_view line, const Stems& moved) {
  static const Regex loader(
      R"(\.(discover|loadTestsFromNames?|loadTestsFromModule)\(|unittest\.main\((module|None|["']))");
  static const Regex all_names(R"(^from \S*?(\w+) import \*)");
  std::string stem;
  return loader.search(line) || (all_names.search(line, &stem) && moved.contains(stem))
             ? "Run `python -m pytest` in place of this code"
             : "";
}

void add_commands(const std::string& path, const std::string& text, const Stems& moved, Findings& findings) {
  const bool may_load = path.ends_with(".py") && has_word(text, "unittest");
  const auto found_in = [&](std::string_view code) {
    Findings found;
    for (int number = 1; const std::string_view whole : lines_of(code)) {
      const std::string line = printable(trim(whole));
      std::string remedy = remedy_for_runner(line);
      if (remedy.empty()) remedy = remedy_for_script(line, moved);
      if (remedy.empty() && may_load) remedy = remedy_for_loader(line, moved);
      if (!remedy.empty() && !line.starts_with('#')) {
        found.push_back({std::string(kCommandsCheck),
                         fmt::format("`{}` misses the tests that have moved to pytest, and may still pass. {}.",
                                     clipped(line, 160), clipped(remedy, 240)),
                         path, number});
      }
      ++number;
    }
    return found;
  };
  const Findings found = found_in(text);
  const bool may_be_prose = !found.empty() && path.ends_with(".py") && Source::is_small_enough(text);
  append(findings, may_be_prose ? found_in(without_docstrings(Module(path, text))) : found);
}

// unittest looks for test*.py, and pytest for test_*.py and *_test.py.
bool is_found_by_unittest_only(const std::string& path) {
  const std::string name = fs::path(path).filename();
  return name.starts_with("test") && !name.starts_with("test_") && !name.ends_with("_test.py");
}

}  // namespace

Findings commands_that_miss(const Strings& moved, const Strings& paths, const ReadModule& read) {
  Stems stems;
  for (const auto& path : moved) stems.insert(fs::path(path).stem());
  Findings findings;
  bool has_own_patterns = false;
  std::string test_paths;  // pytest takes a file that these name, whatever it is called
  for (const auto& path : paths) {
    const auto text = may_hold_commands(path) ? read(path) : std::nullopt;
    if (!text || contains(*text, {"\0", 1})) continue;
    add_commands(path, *text, stems, findings);
    if (const std::size_t at = text->find("\ndef load_tests(");
        at != std::string::npos && !moved.empty() && is_test_file(path)) {
      findings.push_back({std::string(kCommandsCheck),
                          "pytest never calls load_tests(). Write a test that runs what it adds.", path,
                          line_at(*text, at + 1)});
    }
    has_own_patterns |= has_word(*text, "python_files");
    if (std::string value; Regex(R"((?m)^testpaths\s*=(.*(?:\n[ \t].*)*))").search(*text, &value)) test_paths += value;
  }
  for (const auto& path : moved) {
    if (!has_own_patterns && is_found_by_unittest_only(path) && !has_word(test_paths, path)) {
      findings.push_back({std::string(kCommandsCheck),
                          "pytest does not look for tests in a file of this name. Rename it to start with `test_`, or "
                          "set `python_files = test*.py` in pytest's settings.",
                          path});
    }
  }
  return findings;
}

bool has_unittest_command(std::string_view text) {
  return std::ranges::any_of(lines_of(text),
                             [](std::string_view line) { return !remedy_for_runner(trim(line)).empty(); });
}

}  // namespace regreen::pytest
