#include "testing/runner_project.h"

namespace regreen {
namespace {

// The user has a daemon running, in a Gradle home that belongs to the test.
class GradleDaemon : public ::testing::Test {
 protected:
  void SetUp() override { setenv("GRADLE_USER_HOME", home_.root().c_str(), 1); }
  void TearDown() override { home_.shell("gradle --stop"); }

  Sandbox home_;
};

TEST_F(GradleDaemon, IsNeverUsedFromAWorkspace) {
  RunnerProject bench({{"settings.gradle", ""},
                       {"a.txt", "the user's"},
                       {"build.gradle", "task show { doLast { println file('a.txt').text; file('out').text = '' } }"}});
  const std::string command = "gradle --daemon --offline --quiet";
  bench.sandbox().shell(command + " help");
  bench.change("a.txt", "the workspace's");
  for (const char* prefix : {"", "GRADLE_OPTS=-Xmx64m "}) {
    EXPECT_THAT(bench.run(prefix + command + " show").exit.output, HasSubstr("the workspace's"));
    EXPECT_FALSE(bench.sandbox().has("out"));
  }
}

}  // namespace
}  // namespace regreen
