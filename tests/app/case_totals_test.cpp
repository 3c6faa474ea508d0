#include "journal/encoding.h"
#include "report/json_report.h"
#include "report/markdown.h"
#include "report/terminal.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

TaskEnded with_cases(Status status, int migrated, const Strings& causes) {
  TaskEnded ended{.status = status,
                  .figures = {{"cases_migrated", migrated}, {"cases_left", static_cast<int>(causes.size())}}};
  for (const auto& cause : causes) ended.reasons.push_back({.check = "own", .message = "It is left.", .cause = cause});
  return ended;
}

TEST(CaseTotals, CausesAreRankedByCasesAfterThoseThatBlockOthers) {
  const std::vector<Entry> entries = {{"", RunStarted{.targets = {"a", "b", "refused", "not started"}}},
                                      {"a", with_cases(Status::partial, 5, {"rare", "common", "waits for 'x'"})},
                                      {"b", with_cases(Status::partial, 1, {"common", "common"})},
                                      {"refused", with_cases(Status::rejected, 4, {})}};
  Summary summary;
  for (const auto& [target, event] : entries) summary.add({target, must(decode(encode(event)))});

  EXPECT_EQ(json_of(summary)["cases"],
            Json::parse(R"({"total": 15, "migrated": 6, "left": 9, "files_not_counted": 1, "causes": [
    {"cause": "waits for 'x'", "cases": 1, "targets": ["a"]},
    {"cause": "common", "cases": 3, "targets": ["a", "b"]},
    {"cause": "rare", "cases": 1, "targets": ["a"]}]})"));
  EXPECT_EQ(json_of(summary)["tasks"][0]["reasons"][0]["cause"], "rare");
  EXPECT_THAT(results_text(summary, Style()), HasSubstr("15 cases: 6 migrated, 9 left (1 file not counted)\n"
                                                        "    1  waits for 'x' (a)\n    3  common (a and 1 more)\n"));
  EXPECT_THAT(markdown_of(summary, 10'000), HasSubstr("- 3 cases, as in `a`: common\n"));
  EXPECT_TRUE(json_of(Summary())["cases"].is_null());
}

}  // namespace
}  // namespace regreen
