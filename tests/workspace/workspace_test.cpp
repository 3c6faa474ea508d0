#include "workspace/workspace.h"

#include "journal/journal.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

using ::testing::Contains;

#ifdef __linux__
constexpr bool kIsLinux = true;
#else
constexpr bool kIsLinux = false;
#endif

class EachIsolation : public ::testing::TestWithParam<Isolation> {
 protected:
  void SetUp() override {
    if (GetParam() == Isolation::overlay && !kIsLinux) GTEST_SKIP() << "only Linux has overlays";
    workspace_ = must(Workspace::open(project_, {GetParam(), {"HOME"}, {}, journal_.get()}));
  }

  std::string shell(const std::string& command) { return must(workspace_->run(Command::shell(command))).output; }

  Sandbox sandbox_{{{"a.txt", "mine"}, {"lib/b.txt", "mine too"}}};
  Project project_ = must(Project::find(sandbox_.root()));
  std::unique_ptr<Journal> journal_ = must(Journal::open(project_.state_folder()));
  std::unique_ptr<Workspace> workspace_;
};

TEST_P(EachIsolation, CommandsSeeTheViewAndTheUserGetsTheTreeBack) {
  must(workspace_->reset({{"a.txt", "changed"}, {"lib/b.txt", std::nullopt}, {"new/deep/c.txt", "added"}}));
  EXPECT_EQ(shell("cat a.txt new/deep/c.txt; ls lib"), "changedadded");
  EXPECT_EQ(must(workspace_->read("lib/b.txt")), std::nullopt);
  must(workspace_->release());
  EXPECT_EQ(sandbox_.shell("cat a.txt lib/b.txt; ls"), "minemine tooa.txt\nlib\n");
}

TEST_P(EachIsolation, AResetForgetsTheViewBeforeIt) {
  must(workspace_->reset({{"a.txt", "first"}, {"c.txt", "added"}}));
  must(workspace_->reset({}));
  EXPECT_EQ(shell("cat a.txt; ls"), "minea.txt\nlib\n");
}

TEST_P(EachIsolation, AmendingKeepsWhatCommandsWrote) {
  must(workspace_->reset({}));
  shell("echo built >out.txt");
  must(workspace_->amend({{"a.txt", "amended"}}));
  EXPECT_EQ(shell("cat out.txt a.txt"), "built\namended");
  EXPECT_THAT(workspace_->written(), Contains("out.txt"));
}

TEST_P(EachIsolation, AFileKeepsItsMode) {
  sandbox_.shell("chmod 755 a.txt");
  must(workspace_->reset({{"a.txt", "echo ran"}}));
  EXPECT_EQ(shell("./a.txt"), "ran\n");
}

TEST_P(EachIsolation, NoViewIsWrittenThroughALinkThatLeadsOut) {
  sandbox_.write("../outside/a.txt", "theirs");
  must(workspace_->reset({}));
  shell("ln -s " + (sandbox_.root() / "../outside").string() + " link");
  EXPECT_FALSE(workspace_->amend({{"link/a.txt", "changed"}}));
  EXPECT_EQ(sandbox_.read("../outside/a.txt"), "theirs");
}

TEST_P(EachIsolation, PythonRunsEachVersionOfTheSameSize) {
  sandbox_.write("m.py", "print(0)");
  must(workspace_->reset({}));
  std::string printed = shell("python3 -c 'import m'");
  for (const char* text : {"print(1)", "print(2)", "print(3)"}) {
    must(workspace_->amend({{"m.py", text}}));
    printed += shell("python3 -c 'import m'");
  }
  EXPECT_EQ(printed, "0\n1\n2\n3\n");
}

TEST_P(EachIsolation, HiddenVariablesAreNotSet) {
  must(workspace_->reset({}));
  EXPECT_EQ(shell("echo ${HOME-unset}"), "unset\n");
}

TEST_P(EachIsolation, TheExchangeIsShared) {
  must(workspace_->reset({}));
  shell("echo report >" + (workspace_->shared_folder() / "out").string());
  EXPECT_EQ(must(read_file(workspace_->shared_folder() / "out")), "report\n");
}

TEST_P(EachIsolation, AResidentStaysUntilTheViewChanges) {
  const Command counter = Command::shell("n=0; while read _; do n=$((n+1)); echo $n $(cat a.txt); done");
  const auto ask = [&] {
    Process* process = must(workspace_->persistent_process(counter));
    must(process->send("\n"));
    return must(process->read_line(Seconds(60)));
  };
  must(workspace_->reset({}));
  EXPECT_EQ(ask(), "1 mine");
  EXPECT_EQ(ask(), "2 mine");
  must(workspace_->amend({{"a.txt", "changed"}}));
  EXPECT_EQ(ask(), "1 changed");
}

INSTANTIATE_TEST_SUITE_P(, EachIsolation, ::testing::Values(Isolation::overlay, Isolation::copy, Isolation::in_place),
                         [](const auto& test) { return replace_all(name_of(test.param), "-", "_"); });

class Isolated : public EachIsolation {};

TEST_P(Isolated, WritesAreListedAndDiscarded) {
  must(workspace_->reset({}));
  shell("echo x >>a.txt; rm lib/b.txt; mkdir -p out __pycache__; echo x >out/new; echo x >__pycache__/m.pyc");
  EXPECT_THAT(workspace_->written(), ::testing::UnorderedElementsAre("a.txt", "lib/b.txt", "out/new"));
  EXPECT_EQ(sandbox_.shell("cat a.txt lib/b.txt; ls"), "minemine tooa.txt\nlib\n");
  must(workspace_->reset({}));
  EXPECT_EQ(shell("cat a.txt lib/b.txt; ls"), "minemine tooa.txt\nlib\n");
}

TEST_P(Isolated, AbsolutePathsAndLinksLeadToTheView) {
  fs::create_symlink(sandbox_.root() / "a.txt", sandbox_.root() / "link");
  must(workspace_->reset({{"a.txt", "changed"}}));
  EXPECT_EQ(shell("cat link " + (sandbox_.root() / "a.txt").string()), "changedchanged");
}

TEST_P(Isolated, EachResetTakesInWhatChangedOnEitherSide) {
  must(workspace_->reset({}));
  for (const char* name : {"one", "two"}) {
    shell(
        "chmod 0 a.txt; mkdir -p made/deep; echo x >made/deep/file; mv made moved; echo y >>moved/deep/file; rm -r "
        "lib");
    sandbox_.write(fmt::format("lib/{}/c.txt", name), name);
    must(workspace_->reset({}));
    EXPECT_EQ(shell("find . -type f -perm -400 ! -path './.regreen/*' | sort | xargs cat"),
              sandbox_.shell("find . -type f ! -path './.regreen/*' | sort | xargs cat"));
  }
}

TEST_P(Isolated, TheJournalIsOutOfSight) {
  must(workspace_->reset({}));
  EXPECT_THAT(shell("ls .regreen"), Not(HasSubstr("journal.db")));
}

INSTANTIATE_TEST_SUITE_P(, Isolated, ::testing::Values(Isolation::overlay, Isolation::copy),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(Overlay, HidesCredentialsAndDiscardsWritesToHome) {
  if (!kIsLinux) GTEST_SKIP() << "only Linux has overlays";
  const Sandbox home({{".ssh/id", "key"}, {".netrc", "password"}, {".aws/config", "region"}, {"tool", "tool"}});
  const Sandbox sandbox;
  setenv("HOME", home.root().c_str(), 1);
  const auto workspace =
      must(Workspace::open(must(Project::find(sandbox.root())), {Isolation::overlay, {}, {home.root() / ".aws"}}));
  const auto shell = [&](const char* text) { return must(workspace->run(Command::shell(text))).output; };

  EXPECT_EQ(shell("cd; cat .ssh/id .netrc .aws/config tool 2>/dev/null; echo kept >cache >/tmp/cache"), "regiontool");
  must(workspace->reset({}));
  EXPECT_EQ(shell("ls ~/cache >/dev/null && cat /tmp/cache"), "kept\n");
  EXPECT_FALSE(home.has("cache"));
}

}  // namespace
}  // namespace regreen
