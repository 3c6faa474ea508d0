#include "fleet/runner_change.h"

namespace regreen {
namespace {

class ChangeOfRunner : public ::testing::TestWithParam<RunnerChange> {
 protected:
  ChangeOfRunner() {
    project_.link_node_modules();
    project_.commit();
  }

  Ran migrate(const Strings& flags) const {
    Strings arguments = {"migrate", GetParam().recipe, ".", "--json"};
    append(arguments, flags);
    return regreen(project_, arguments);
  }

  void expect_both_moved() const {
    for (const auto& path : GetParam().tests) EXPECT_THAT(project_.read(path), Not(HasSubstr(GetParam().old_word)));
    EXPECT_THAT(project_.shell(GetParam().command), HasSubstr("2 passed"));
  }

  Sandbox project_{GetParam().files};
};

TEST_P(ChangeOfRunner, ShardsMergeAndTheReportHasTheTotals) {
  for (int index = 1; index <= 2; ++index) {
    const Ran shard = migrate({"--model", "none", "--dry-run", "--shard", fmt::format("{}/2", index)});
    ASSERT_EQ(shard.json().at("tasks").size(), 1) << shard;
    project_.write(fmt::format("../{}.json", index), shard.out);
  }
  const Ran merged = regreen(project_, {"merge", "../1.json", "../2.json"});
  ASSERT_EQ(merged.status, 0) << merged;
  expect_both_moved();
  EXPECT_FALSE(project_.has("vitest.split.cjs"));
  EXPECT_THAT(regreen(project_, {"report"}).out, HasSubstr("2 cases: 2 migrated, 0 left"));
}

TEST_P(ChangeOfRunner, GoesOnAfterACap) {
  const Strings& tests = GetParam().tests;
  const auto reply = [](const std::string& path) { return writes(path, GetParam().moved_test); };
  Strings flags = replaying(project_, {reply(tests[0])});
  append(flags, {"--no-rules", "--max-requests", "1"});
  const Ran capped = migrate(flags);
  ASSERT_EQ(capped.json().at("tasks").at(1).at("status"), "pending") << capped;
  replaying(project_, {reply(tests[1])});  // a replay starts from its first reply again
  const Ran resumed = regreen(project_, {"resume", "--max-requests", "2"});
  ASSERT_EQ(resumed.status, 0) << resumed;
  expect_both_moved();
}

INSTANTIATE_TEST_SUITE_P(To, ChangeOfRunner, ::testing::Values(to_vitest(), to_pytest()), name_of_change);

}  // namespace
}  // namespace regreen
