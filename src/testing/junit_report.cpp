#include <pugixml.hpp>
#include <utility>

#include "base/regex.h"
#include "testing/bounded_xml.h"
#include "testing/reports.h"

namespace regreen {
namespace {

std::string text_of(pugi::xml_node element) {
  std::string text;
  for (const auto part : element.children()) text += part.value();
  return text;
}

// The element's text usually repeats its `message` attribute, and adds the stack trace.
std::string message_of(pugi::xml_node element) {
  const std::string summary = element.attribute("message").value();
  const std::string text = text_of(element);
  return (contains(text, summary.substr(0, 100)) ? text : summary + "\n" + text) + "\n";
}

void read_outcome(pugi::xml_node testcase, Observation& test) {
  const std::string_view status = testcase.attribute("status").value();
  if (status == "notrun" || status == "disabled" || testcase.child("skipped")) test.outcome = Outcome::skipped;
  for (const auto child : testcase.children()) {
    const std::string_view kind = child.name();
    if (kind == "failure" || kind == "error") test.outcome = Outcome::failed;
    if (kind == "failure" || kind == "error" || kind == "skipped") test.message += message_of(child);
    if (kind == "system-out" || kind == "system-err") test.output += text_of(child);
  }
}

std::string source_of_class(const std::string& name, const fs::path& module, const Recorder& recorder) {
  const std::string path = replace_all(name.substr(0, name.find('$')), ".", "/");
  for (const auto& [language, extension] : {std::pair("java", "java"), {"kotlin", "kt"}, {"java", "kt"}}) {
    const std::string file = (module / fmt::format("src/test/{}/{}.{}", language, path, extension)).lexically_normal();
    if (recorder.has_file(file)) return file;
  }
  return "";
}

// A pattern that matches only `name`. In CMake's regular expressions, the only escape is a backslash and one character.
std::string ctest_pattern(std::string name) {
  static const Regex special(R"([\\^$.*+?()\[\]|])");
  special.replace_all(name, R"(\\\0)");
  return "^" + name + "$";
}

void read_case(pugi::xml_node testcase, const std::string& runner, const fs::path& module, Recorder& recorder) {
  const std::string name = testcase.attribute("name").value();
  const std::string group = testcase.attribute("classname").value();
  const std::string file = recorder.project_path(testcase.attribute("file").value());
  Observation test{.file = recorder.has_file(file) ? file : source_of_class(group, module, recorder),
                   .title = group.empty() || group == name ? name : group + "." + name,
                   .name = name,
                   .time = Seconds(testcase.attribute("time").as_double()),
                   .title_is_id = true};
  read_outcome(testcase, test);

  if (runner == "gtest") {
    test.name = name.substr(0, name.find('/'));
    test.selector = test.title;
  } else if (runner == "ctest") {
    test.selector = ctest_pattern(name);
    test.message += std::exchange(test.output, "");  // its output is all that CTest knows of a test
  } else if (runner == "maven" || runner == "gradle") {
    test.name = name.substr(0, name.find_first_of("([{"));
    if (runner == "maven" && test.name == name) test.selector = group + "#" + name;
  }

  // Runners report a failure outside any test as a made-up test case, with no name or no class.
  const bool made_up = name.empty() || name == "initializationError" || (group.empty() && testcase.child("error"));
  if (!made_up) {
    recorder.add(test);
  } else if (test.outcome == Outcome::failed) {
    recorder.error(test.file, test.title + "\n" + test.message);
  }
}

}  // namespace

void read_junit(const fs::path& report, const std::string& runner, const fs::path& module, Recorder& recorder) {
  auto text = read_bounded_xml(report);
  // --gtest_list_tests, which CMake runs after a build, writes a report too, with no counts of failures.
  if (runner == "gtest" && text && contains(*text, "</testsuites>") && !contains(*text, " failures=")) return;
  recorder.start(runner);
  if (!text)
    return recorder.error("", fmt::format("the report of {} is over the limit of 12 MB; run fewer tests", runner));
  pugi::xml_document document;
  if (!document.load_buffer_inplace(text->data(), text->size(), pugi::parse_default, pugi::encoding_utf8)) {
    return recorder.cut_short();
  }
  for (const auto& found : document.select_nodes("//testcase")) read_case(found.node(), runner, module, recorder);
}

}  // namespace regreen
