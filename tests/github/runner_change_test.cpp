#include "fleet/runner_change.h"

#include "github/hub.h"

namespace regreen {
namespace {

class IssueToChangeTheRunner : public ::testing::TestWithParam<RunnerChange> {};

TEST_P(IssueToChangeTheRunner, BecomesAPullRequest) {
  Hub hub(GetParam().files);
  hub.link_node_modules();
  hub.shell(pushing("true", "main"));
  const Strings& tests = GetParam().tests;
  const WorkflowJob job =
      hub.label(fmt::format("### Recipe\n\n{}\n\n### Paths\n\n{}", GetParam().recipe, join(tests, "\n")));
  ASSERT_EQ(job.status, 0) << job;
  EXPECT_EQ(job.outputs.at("status"), "accepted");
  for (const auto& path : tests) EXPECT_THAT(hub.pushed(path), Not(HasSubstr(GetParam().old_word)));
  EXPECT_THAT(job.summary, HasSubstr("2 migrated"));
  EXPECT_THAT(hub.shell(fmt::format("git fetch -q && git checkout -q {} && {}", kBranch, GetParam().command)),
              HasSubstr("2 passed"));
}

INSTANTIATE_TEST_SUITE_P(To, IssueToChangeTheRunner, ::testing::Values(to_vitest(), to_pytest()), name_of_change);

}  // namespace
}  // namespace regreen
