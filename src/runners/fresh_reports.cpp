#include "runners/fresh_reports.h"

#include <re2/re2.h>

#include <algorithm>

#include "runners/reading.h"
#include "runners/reports.h"

namespace regreen {

Result<> read_fresh_reports(Workspace& workspace, const Probes& probes, std::string_view command, Recorder& recorder) {
  static const RE2 jvm_tool(R"(\b(mvnw?|gradlew?)\b)");
  static const RE2 maven_report(R"(^(.*?)target/(?:surefire|failsafe)-reports/)");
  static const RE2 gradle_report(R"(^(.*?)build/test-results/)");
  static const RE2 usual_place("(?i)junit|test|report|result");
  static const RE2 sample("(?i)fixture|testdata|resources/|test-classes/");

  // The search walks the whole tree, so it is spared where it can add nothing.
  const bool probed = recorder.has_test() || recorder.has_error();
  const bool on_jvm = RE2::PartialMatch(command, jvm_tool) || std::ranges::count(recorder.runners(), "maven") > 0;
  if (probed && !on_jvm) return {};

  // It runs in the workspace, since only there is an overlay's tree whole.
  const fs::path copies = probes.folder() / "junit";
  TRY(workspace.run(
      {.arguments = {"sh", probes.folder() / "collect_junit.sh", probes.start_mark(), copies}, .folder = "."}));
  for (const auto& copy : files_below(copies)) {
    const std::string path = copy.lexically_relative(copies);
    if (std::string module; RE2::PartialMatch(path, maven_report, &module)) {
      read_junit(copy, "maven", module, recorder);
    } else if (RE2::PartialMatch(path, gradle_report, &module)) {
      read_junit(copy, "gradle", module, recorder);
    } else if (!probed && RE2::PartialMatch(path, usual_place) && !RE2::PartialMatch(path, sample)) {
      read_junit(copy, "junit", "", recorder);
    }
  }
  return {};
}

}  // namespace regreen
