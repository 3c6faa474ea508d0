// A kill, a full disk and a failed rename, at one step after another of a run and of its undoing.
// These take every seventh step. With REGREEN_EVERY_STEP=1 they take all, and print how many that is.

#include <csignal>

#include "cli/program.h"

namespace regreen {
namespace {

// One change edits a script, removes a file, and creates another in a new folder.
const FileTexts kUnchanged = {{"recipe.toml", R"(files = ['a.sh']
match = 'old'
rewrite = 'sed -i s/old/new/ a.sh; rm b.txt; mkdir -p made; echo c >made/c.txt'
checks = ['test -s a.sh']
allow = ['b.txt', 'made/*']
may-remove = true
)"},
                              {"a.sh", "echo old\n"},
                              {"b.txt", "b\n"}};

class Subject : public Sandbox {
 public:
  explicit Subject(std::string workspace) : Sandbox(kUnchanged), workspace_(std::move(workspace)) {
    fs::permissions(root() / "a.sh", fs::perms::owner_all);
    must(make_folders(temporary()));
  }

  Ran run(const Strings& arguments, const std::string& fault = "") const {
    Command command = regreen_command(*this, arguments, {{"TMPDIR", temporary()}});
    if (!fault.empty()) {
      command.arguments.insert(
          command.arguments.begin(),
          {"env", std::string("LD_PRELOAD=") + REGREEN_INJECTOR, "ASAN_OPTIONS=verify_asan_link_order=0",
           fmt::format("INJECT={} {}", fault, root().parent_path().string())});
    }
    return finish(*must(Process::start(command, Process::Streams::interactive)));
  }

  Ran migrate(const std::string& fault = "") const {
    return run({"migrate", ".", "a.sh", "--model", "none", "--workspace", workspace_}, fault);
  }

  bool was_struck() const { return has("../struck"); }

  // Names, modes and contents. Empty folders hold nothing of anyone's.
  std::string files() const {
    return shell("find . -name .regreen -prune -o -type f -printf '%p %m %n\\n' -exec cksum {} + | sort");
  }

  // Scratch folders, and processes that still run in one or in the project.
  std::string litter() const {
    const char* const list = R"(ls "$1"; find /proc/[0-9]*/cwd -maxdepth 0 -lname "$2/*" 2>/dev/null || true)";
    return must(output_of({.arguments = {"sh", "-c", list, "sh", temporary(), root().parent_path()}, .folder = "/"}));
  }

 private:
  fs::path temporary() const { return root().parent_path() / "tmp"; }

  std::string workspace_;
};

class Faults : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    const Subject unharmed(workspace());
    before_ = unharmed.files();
    ASSERT_EQ(unharmed.migrate().status, 0);
    after_ = unharmed.files();
    ASSERT_NE(before_, after_);
  }

  static const std::string& workspace() { return std::get<0>(GetParam()); }

  // `strike` runs a command with the fault. That goes on until a step comes that the command does not reach.
  void at_each_step(const std::function<Ran(const Subject&, const std::string&)>& strike,
                    const std::string& goal) const {
    const std::string& kind = std::get<1>(GetParam());
    const int stride = kind == "rename" || !environment_variable("REGREEN_EVERY_STEP").empty() ? 1 : 7;
    int struck = 0;
    for (int step = 1; !HasFailure(); step += stride, ++struck) {
      SCOPED_TRACE(step);
      const Subject subject(workspace());
      const Ran ran = strike(subject, fmt::format("{} {}", kind, step));
      if (!subject.was_struck()) break;
      check_recovery(subject, ran, goal);
    }
    EXPECT_GT(struck, 0);
    fmt::print("faults injected: {}\n", struck);
  }

  std::string before_, after_;

 private:
  void check_recovery(const Subject& subject, const Ran& ran, const std::string& goal) const {
    EXPECT_THAT(ran.status, ::testing::AnyOf(0, 3, 128 + SIGKILL)) << ran;
    const Ran next = subject.run({"report"});
    EXPECT_THAT(subject.files(), ::testing::AnyOf(ran.status == 0 ? goal : before_, ran.status == 0 ? goal : after_))
        << ran << next;
    EXPECT_EQ(subject.litter(), "");
    // What has landed can be taken back, and the same command then works.
    subject.run({"undo"});
    EXPECT_EQ(subject.files(), before_);
    const Ran again = subject.migrate();
    EXPECT_EQ(subject.files(), after_) << again;
  }
};

TEST_P(Faults, InARunLeaveTheChangeWholeOrAbsent) {
  at_each_step([](const Subject& subject, const std::string& fault) { return subject.migrate(fault); }, after_);
}

TEST_P(Faults, InAnUndoLeaveTheChangeWholeOrAbsent) {
  const auto strike = [](const Subject& subject, const std::string& fault) {
    subject.migrate();
    return subject.run({"undo"}, fault);
  };
  at_each_step(strike, before_);
}

TEST(Recovery, EndsADaemonThatTheTestsOfAKilledRunStarted) {
  for (const char* workspace : {"copy", "in-place"}) {
    const Sandbox sandbox(initials().files);
    const fs::path held = sandbox.root().parent_path() / "held";
    // Under bubblewrap, a daemon would end with regreen.
    sandbox.shell("mkdir ../bin && ln -s /bin/false ../bin/bwrap && touch ../held");
    const std::string path = (held.parent_path() / "bin:").string() + environment_variable("PATH");
    const Environment environment = {{"TMPDIR", held.parent_path()}, {"HELD", held}, {"PATH", path}};
    // The shell's parent is regreen.
    const char* const daemon = R"(setsid flock "$HELD" sh -c "kill -KILL $PPID; sleep 900" & sleep 900)";
    const Ran ran = regreen(
        sandbox, initials().arguments({"--model", "none", "--workspace", workspace, "--test", daemon}), environment);
    ASSERT_EQ(ran.status, 128 + SIGKILL) << ran;
    regreen(sandbox, {"report"}, environment);
    EXPECT_TRUE(must(run({{"flock", "--timeout", "60", held, "true"}})).ok());
  }
}

INSTANTIATE_TEST_SUITE_P(, Faults,
                         ::testing::Combine(::testing::Values("overlay", "copy", "in-place"),
                                            ::testing::Values("kill", "full", "rename")),
                         [](const auto& test) {
                           return replace_all(std::get<0>(test.param), "-", "_") + "_" + std::get<1>(test.param);
                         });

}  // namespace
}  // namespace regreen
