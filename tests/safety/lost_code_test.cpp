#include "journal/journal.h"
#include "propose/saved_text.h"
#include "safety/recipe.h"
#include "workspace/landing.h"

namespace regreen {
namespace {

std::string many_functions(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format("def f{0}(x): return x + {0}\n", i);
  return text;
}

TEST(FailedCommand, ARewriteThatFailsHasProposedNothing) {
  const Sandbox sandbox(with_recipe("rewrite = 'echo half >{file}; exit 1'", {{"src/a.txt", "old_name\nrest\n"}}));
  EXPECT_EQ(migrate(sandbox).outcome(), "rejected by rewrite");
  EXPECT_EQ(sandbox.read("src/a.txt"), "old_name\nrest\n");
}

TEST(FailedCommand, AnAgentThatFailsHasProposedNothing) {
  const Sandbox sandbox(with_recipe(kAskModel, {{"src/a.txt", "old_name\nrest\n"}}));
  const Ran ran = regreen(sandbox, {"migrate", "r", "src", "--agent", "echo half >{file}; exit 1"});
  EXPECT_THAT(ran.err, HasSubstr("its edits were discarded"));
  EXPECT_EQ(sandbox.read("src/a.txt"), "old_name\nrest\n");
}

TEST(UnseenText, CannotBeReplacedButCanBeKeptByASmallEdit) {
  std::string text = "old_name\n";
  for (int i = 0; i < 5000; ++i) text += "the same row of data\n";
  const Sandbox sandbox(with_recipe(kAskModel, {{"src/a.txt", text}}));
  const Ran ran =
      migrate(sandbox, {writes("src/a.txt", "new_name\nthe same row of data\n"),
                        calls("modify_code", {{"path", "src/a.txt"}, {"old", "old_name"}, {"new", "new_name"}})});
  EXPECT_EQ(ran.outcome(), "accepted");
  EXPECT_THAT(requests_sent(sandbox).at(1), HasSubstr("that you have not been shown"));
  EXPECT_EQ(sandbox.read("src/a.txt"), replace_all(text, "old_name", "new_name"));
}

TEST(UnseenText, CannotBeReplacedThroughAnotherTool) {
  const std::string text = "old_name(1)\n" + many_functions(3000);
  const Sandbox sandbox(with_recipe(fmt::format("{}\nmay-remove = true", kAskModel), {{"src/a.py", text}}));
  migrate(sandbox, {calls("refactor", {{"path", "src/a.py"},
                                       {"operation", "replace_function"},
                                       {"name", "f2999"},
                                       {"code", "def f2999(x): pass"}}),
                    calls("delete_file", {{"path", "src/a.py"}}), calls("give_up", {{"reason", "no"}})});
  const Strings requests = requests_sent(sandbox);
  EXPECT_THAT(requests.at(1), HasSubstr("from line 3001 on"));
  EXPECT_THAT(requests.at(2), HasSubstr("that you have not been shown"));
  EXPECT_EQ(sandbox.read("src/a.py"), text);
}

TEST(UnseenText, CanBeReplacedOnceItHasBeenRead) {
  const Sandbox sandbox(with_recipe(fmt::format("{}\nallow = ['notes/*']", kAskModel),
                                    {{"src/a.txt", "old_name\n"}, {"notes/n", "old note\n"}}));
  const Ran ran = migrate(sandbox, {writes("notes/n", "blind\n"), calls("see_file", {{"path", "notes/n"}}),
                                    writes("notes/n", "new note\n"), writes("src/a.txt", "new_name\n")});
  EXPECT_EQ(ran.outcome(), "accepted");
  EXPECT_THAT(requests_sent(sandbox).at(1), HasSubstr("that you have not been shown"));
  EXPECT_EQ(sandbox.read("notes/n"), "new note\n");
}

TEST(Removal, AModelIsToldToPutBackWhatItDropped) {
  const std::string extra = "\n\ndef refund(amount):\n    return -amount\n";
  const Sample& sample = initials();
  const Sandbox sandbox(sample.files_with({{sample.target, sample.files.at(sample.target) + extra}}));
  const Ran ran =
      sample.fix(sandbox, {writes(sample.target, sample.solution), writes(sample.target, sample.solution + extra)});
  EXPECT_EQ(ran.outcome(), "accepted");
  EXPECT_THAT(requests_sent(sandbox).at(1), HasSubstr("removes refund(), which has nothing to do with the task"));
}

TEST(Removal, ADefinitionAndItsUsesCanBeRenamedInOneRun) {
  const Sandbox sandbox(
      with_recipe(kRewrite, {{"src/a.py", "def old_name():\n    pass\n"}, {"src/b.py", "from a import old_name\n"}}));
  EXPECT_EQ(migrate(sandbox).status, 0);
  EXPECT_EQ(sandbox.read("src/a.py"), "def new_name():\n    pass\n");
}

TEST(Removal, ADefinitionStaysWhenTheTaskOfAFileThatUsesItFails) {
  const Sandbox sandbox(
      with_recipe(fmt::format("{}\nchecks = ['test {{stem}} != b || grep -q old_name {{file}}']", kRewrite),
                  {{"src/a.py", "def old_name():\n    pass\n"}, {"src/b.py", "from a import old_name\n"}}));
  sandbox.write("src/c.py", "from a import old_name\n");
  EXPECT_EQ(migrate(sandbox).outcome(), "rejected by removal");
  EXPECT_EQ(sandbox.read("src/c.py"), "from a import old_name\n");
  EXPECT_EQ(sandbox.read("src/a.py"), "def old_name():\n    pass\n");
}

TEST(Modes, SurviveAMoveAndItsUndoing) {
  const Sandbox sandbox(
      {{"r/recipe.toml",
        "files = ['src/*']\nrewrite = 'mkdir -p bin; mv {file} bin/new-{stem}'\nallow = ['bin/new-{stem}']\n"
        "may-remove = true\nchecks = ['test $(stat -c %a {file}) != 644']\n"},
       {"src/a.sh", "echo a\n"},
       {"src/b.sh", "echo b\n"}});
  sandbox.shell("chmod 600 src/a.sh; chmod 750 src/b.sh");
  EXPECT_EQ(migrate(sandbox).status, 0);
  EXPECT_EQ(sandbox.shell("stat -c %a bin/*"), "600\n750\n");
  EXPECT_EQ(regreen(sandbox, {"undo"}).status, 0);
  EXPECT_EQ(sandbox.shell("stat -c %a src/*"), "600\n750\n");
}

// The check stands in for a person who uses git during the run.
Ran migrate_while(const Sandbox& sandbox, const std::string& command) {
  sandbox.write("r/recipe.toml",
                fmt::format("files = ['src/*']\nmatch = 'old_name'\n{}\nchecks = ['{}']\n", kRewrite, command));
  sandbox.commit();
  return migrate(sandbox, {}, {"--workspace", "in-place"});
}

TEST(Landing, NothingLandsOnAnotherBranch) {
  const Sandbox sandbox(FileTexts{{"src/a.txt", "old_name\n"}, {"src/b.txt", "old_name\n"}});
  const Ran ran = migrate_while(sandbox, "git branch -f other; git symbolic-ref HEAD refs/heads/other");
  EXPECT_EQ(ran.outcome(), "conflict by conflict");
  EXPECT_EQ(ran.json()["tasks"][1]["status"], "pending");
  EXPECT_EQ(sandbox.shell("cat src/*"), "old_name\nold_name\n");
  const Ran resumed = regreen(sandbox, {"resume", "--retry"});
  EXPECT_EQ(resumed.status, 2);
  EXPECT_THAT(resumed.err, HasSubstr("other is checked out in place of"));
}

TEST(Landing, ANewCommitOnTheSameBranchIsNoObstacle) {
  const Sandbox sandbox(FileTexts{{"src/a.txt", "old_name\n"}});
  EXPECT_EQ(migrate_while(sandbox, "git -c user.name=t -c user.email=t@example.invalid commit -q --allow-empty -m more")
                .outcome(),
            "accepted");
}

TEST(Landing, NothingLandsOnceTheJournalIsGone) {
  const Sandbox sandbox(FileTexts{{"a.txt", "old"}});
  const Project project = must(Project::find(sandbox.root()));
  const auto journal = must(Journal::open(project.state_folder()));
  const std::string run = must(journal->start_run());
  sandbox.shell("rm -r .regreen");
  EXPECT_THAT(error_of(land(project, *journal, {run, "a.txt"}, {{"a.txt", {"old", "new"}}})).message,
              HasSubstr("could not be undone"));
  EXPECT_EQ(sandbox.read("a.txt"), "old");
}

TEST(LineEndings, AnEditedLineKeepsItsOwn) {
  EXPECT_EQ(must(encoded_like("a\nB\nc\nD\ne\n", "a\r\nb\nc\r\nd\ne\r\n")), "a\r\nB\nc\r\nD\ne\r\n");
  EXPECT_EQ(must(encoded_like("new\na\nB\nc\n", "a\nb\r\nc\n")), "new\na\nB\r\nc\n");
  // The edited line now equals another, whose ending it must not take.
  EXPECT_EQ(must(encoded_like("a\nc\nc\n", "a\r\nb\nc\r\n")), "a\r\nc\nc\r\n");
}

}  // namespace
}  // namespace regreen
