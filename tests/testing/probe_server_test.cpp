#include "testing/probe_server.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

class ProbeServers : public ::testing::Test {
 protected:
  ProbeServers() { must(workspace_->reset({})); }

  static Command counter(const std::string& name) {
    return Command::shell("n=0; while read _; do n=$((n+1)); echo noise; echo \"reply: " + name + " $n\"; done");
  }

  Sandbox sandbox_{FileTexts{{"a.txt", ""}}};
  std::unique_ptr<Workspace> workspace_ = must(Workspace::open(must(Project::find(sandbox_.root())), {}));
  ProbeServer server_{*workspace_, "reply: "};
};

TEST_F(ProbeServers, OutputDoesNotExtendTheDeadline) {
  for (const char* noise : {"while :; do echo noise; sleep 0.05; done", "yes"}) {
    must(server_.start(Command::shell(noise)));
    EXPECT_THAT(error_of(server_.request(Seconds(1))).message, HasSubstr("did not answer in time"));
    EXPECT_FALSE(workspace_->has_persistent_process());
  }
}

TEST_F(ProbeServers, TwoInOneWorkspaceNeverUseEachOthersProcess) {
  ProbeServer other(*workspace_, "reply: ");
  must(server_.start(counter("first")));
  EXPECT_EQ(must(server_.request(Seconds(60))), "first 1");
  must(other.start(counter("second")));
  EXPECT_FALSE(server_.is_running());
  EXPECT_THAT(error_of(server_.request(Seconds(60))).message, HasSubstr("was stopped"));
  must(server_.stop());
  EXPECT_EQ(must(other.request(Seconds(60))), "second 1");
  EXPECT_EQ(must(other.request(Seconds(60))), "second 2");
}

}  // namespace
}  // namespace regreen
