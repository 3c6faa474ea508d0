#include "runners/fresh_reports.h"

#include <re2/re2.h>

#include <algorithm>
#include <fstream>

#include "runners/reports.h"

namespace regreen {
namespace {

const Strings kFoldersWithoutReports = {".git", "node_modules", ".venv", "vendor", "CMakeFiles"};

bool is_junit(const fs::path& file) {
  std::string start(4096, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return contains(start, "<testsuite");
}

void collect(const fs::path& path, const fs::directory_entry& entry, const Probes& probes, Places& reports) {
  std::error_code ignored;
  if (entry.is_symlink(ignored)) return;
  if (entry.is_regular_file(ignored)) {
    if (path.extension() == ".xml" && probes.is_fresh(entry) && is_junit(entry)) reports[path] = entry;
  } else if (std::ranges::count(kFoldersWithoutReports, path.filename().string()) == 0) {
    for (const auto& inner : fs::directory_iterator(entry, ignored))
      collect(path / inner.path().filename(), inner, probes, reports);
  }
}

Places fresh_reports(const Workspace& workspace, const Probes& probes) {
  Places reports;
  std::error_code ignored;
  for (const auto& [path, place] : workspace.writable_places())
    collect(path, fs::directory_entry(place, ignored), probes, reports);
  return reports;
}

}  // namespace

void read_fresh_reports(const Workspace& workspace, const Probes& probes, std::string_view command,
                        Recorder& recorder) {
  static const RE2 jvm_tool(R"(\b(mvnw?|gradlew?)\b)");
  static const RE2 maven_report(R"(^(.*?)target/(?:surefire|failsafe)-reports/)");
  static const RE2 gradle_report(R"(^(.*?)build/test-results/)");
  static const RE2 usual_place("(?i)junit|test|report|result");
  static const RE2 sample("(?i)fixture|testdata|resources/|test-classes/");

  // The search walks the whole tree, so it is spared where it can add nothing.
  const bool probed = recorder.has_test() || recorder.has_error();
  const bool on_jvm = RE2::PartialMatch(command, jvm_tool) || std::ranges::count(recorder.runners(), "maven") > 0;
  if (probed && !on_jvm) return;

  for (const auto& [name, file] : fresh_reports(workspace, probes)) {
    const std::string path = name;
    if (std::string module; RE2::PartialMatch(path, maven_report, &module)) {
      read_junit(file, "maven", module, recorder);
    } else if (RE2::PartialMatch(path, gradle_report, &module)) {
      read_junit(file, "gradle", module, recorder);
    } else if (!probed && RE2::PartialMatch(path, usual_place) && !RE2::PartialMatch(path, sample)) {
      read_junit(file, "junit", "", recorder);
    }
  }
}

}  // namespace regreen
