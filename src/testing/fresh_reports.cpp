#include "testing/fresh_reports.h"

#include <algorithm>
#include <fstream>

#include "base/regex.h"
#include "testing/reports.h"

namespace regreen {
namespace {

const Strings kFoldersWithoutReports = {".git", "node_modules", ".venv", ".tox", ".nox", "vendor", "CMakeFiles"};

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
  static const Regex jvm_tool(R"(\b(mvn[wd]?|gradlew?)\b)");
  static const Regex maven_report(R"(^(.*?)target/(?:surefire|failsafe)-reports/)");
  static const Regex gradle_report(R"(^(.*?)build/test-results/)");
  static const Regex usual_place("(?i)junit|test|report|result");
  static const Regex sample("(?i)fixture|testdata|resources/|test-classes/");

  // Searching walks the whole tree, so skip it if a probe has reported results and no JVM build tool ran.
  const bool probed = recorder.has_test() || recorder.has_error();
  const bool on_jvm = jvm_tool.search(command) || std::ranges::count(recorder.runners(), "maven") > 0;
  if (probed && !on_jvm) return;

  for (const auto& [name, file] : fresh_reports(workspace, probes)) {
    const std::string path = name;
    if (std::string module; maven_report.search(path, &module)) {
      read_junit(file, "maven", module, recorder);
    } else if (gradle_report.search(path, &module)) {
      read_junit(file, "gradle", module, recorder);
    } else if (!probed && usual_place.search(path) && !sample.search(path)) {
      read_junit(file, "junit", "", recorder);
    }
  }
}

}  // namespace regreen
