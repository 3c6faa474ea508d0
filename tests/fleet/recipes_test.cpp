#include "fleet/notes.h"

namespace regreen {
namespace {

std::string example_recipe(const std::string& name) { return source_folder() / "examples/recipes" / name; }

TEST(Manifest, ErrorsNameTheirLine) {
  for (const auto& [keys, message] : std::map<std::string, std::string>{
           {"cheks = []\n", "recipe.toml:4: there is no key 'cheks'; did you mean checks?"},
           {"may_remove = 'yes'\n", "recipe.toml:4: may-remove must be true or false"},
           {"rewrite = \n", "recipe.toml:4: "},
       }) {
    const Ran ran = Notes(1, keys).migrate();
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

TEST(Manifest, TheOneThatInitWritesWorksHoweverItIsSaved) {
  const Sandbox project(FileTexts{{"src/a.py", "old_name()\n"}});
  ASSERT_EQ(regreen(project, {"init", "--recipe", "rename"}).status, 0);
  const std::string text = replace_all(project.read("recipes/rename/recipe.toml"), "# rewrite", "rewrite");
  project.write("recipes/rename/recipe.toml", "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"));
  EXPECT_EQ(regreen(project, {"migrate", "recipes/rename", ".", "--json"}).outcome(), "accepted");
  EXPECT_EQ(project.read("src/a.py"), "new_name()\n");
}

TEST(OwnRecipe, NamesAMatchingFileThatItCannotEditAndGoesOn) {
  using namespace std::string_literals;
  for (const auto& [bytes, cause] :
       {std::pair{"the\rold\r"s, "CR alone"}, {"\xFF\xFEo\0l\0d\0"s, "UTF-16"}, {"\x89PNG\0old"s, "binary"}}) {
    const Notes project(1, kRewrite);
    project.write("notes/odd", bytes);
    const Ran ran = project.migrate();
    EXPECT_THAT(ran.json()["skipped"].get<Strings>(), ElementsAre(AllOf(HasSubstr("notes/odd"), HasSubstr(cause))));
    EXPECT_EQ(statuses_in(ran), (std::map<std::string, std::string>{{"notes/0.txt", "accepted"}}));
  }
}

TEST(OwnRecipe, SaysWhatItPassesOverInAFolder) {
  const Notes project(1, kRewrite);
  project.write("shared/a.txt", "old\n");
  project.write("notes/lib/a.txt", "old\n");
  project.write("notes/large", "old\n");
  fs::resize_file(project.root() / "notes/large", 17 << 20);
  project.shell(
      "git init -q notes/lib; cd notes; ln -s ../shared/a.txt ../shared .; ln -s 0.txt alias; ln -s ../.. up");
  const Ran ran = project.migrate();
  EXPECT_EQ(statuses_in(ran), (std::map<std::string, std::string>{{"notes/0.txt", "accepted"}}));
  for (const char* line : {"notes/large is over the limit", "notes/a.txt is a link;", "notes/shared is a link;",
                           "notes/up is a link out", "notes/lib/ is a submodule"})
    EXPECT_THAT(ran.out, HasSubstr(line));
  EXPECT_THAT(ran.out, Not(HasSubstr("alias")));

  project.write(".gitignore", "shared\n");
  EXPECT_THAT(regreen(project, {"migrate", "recipe", "shared", "--model", "none"}).out,
              HasSubstr("shared has no file that git does not ignore"));
}

TEST(OwnRecipe, TakesAnyNameThatTheFileSystemDoes) {
  for (const char* workspace : {"overlay", "copy", "in-place"}) {
    const Notes project(0, kRewrite);
    const Strings names = {"notes/caf\xE9", "notes/" + std::string(255, 'n')};
    for (const auto& name : names) project.write(name, "old\n");
    const Ran ran = project.migrate({"--model", "none", "--workspace", workspace});
    for (const auto& name : names) EXPECT_EQ(project.read(name), "new\n") << ran;
    EXPECT_EQ(regreen(project, {"undo"}).status, 0);
    for (const auto& name : names) EXPECT_EQ(project.read(name), "old\n");
  }
}

TEST(OwnRecipe, LeavesSecretsOutUnlessTheyAreNamed) {
  const Notes project(1, kRewrite);
  for (const char* name : {"notes/.env", "notes/id_ed25519_work", "notes/server.PEM", "notes/id_rsa.bak",
                           "notes/dev.env", "notes/caf\xE9.key.old"})
    project.write(name, "old\n");
  EXPECT_EQ(statuses_in(project.migrate()), (std::map<std::string, std::string>{{"notes/0.txt", "accepted"}}));
  EXPECT_EQ(regreen(project, {"migrate", "recipe", "notes/.env", "--model", "none", "--json"}).outcome(), "accepted");
}

TEST(OwnRecipe, NamesReachCommandsAsText) {
  const Notes project(0, kRewrite + "checks = ['test -f {dir}/{stem}.txt']\n");
  const std::string name = "notes/it's $(touch ran) {dir} é.txt";
  project.write(name, "old\n");
  EXPECT_EQ(project.migrate({"--model", "none", "--workspace", "in-place"}).outcome(), "accepted");
  EXPECT_EQ(project.read(name), "new\n");
  EXPECT_FALSE(project.has("ran"));
}

TEST(OwnRecipe, UnittestToPytestKeepsEachTestAndEachExpectedValue) {
  const std::string first = "def test_sum():\n    assert sum([1, 2]) == 3\n";
  const std::string second = "\n\ndef test_max():\n    assert max([4, 5]) == 5\n";
  const Sandbox project(FileTexts{{"test_math.py", R"(import unittest


class MathTest(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(sum([1, 2]), 3)

    def test_max(self):
        self.assertEqual(max([4, 5]), 5)
)"}});
  project.write("plain/recipe.toml",
                "files = ['test_*.py']\nmatch = 'unittest'\nprompt = 'Use pytest.'\nmay-rename-tests = true\n"
                "checks = ['python3 -m pytest -q {file}']\n");
  Strings arguments = {"migrate", "plain", ".", "--json"};
  append(arguments, replaying(project, {writes("test_math.py", replace_all(first, " == 3", "") + second),
                                        writes("test_math.py", first + replace_all(second, "test_max", "check_max")),
                                        writes("test_math.py", first + second)}));
  EXPECT_EQ(regreen(project, arguments).outcome(), "accepted");
  EXPECT_THAT(requests_sent(project),
              ElementsAre(HasSubstr("test_math.py"), HasSubstr("which is gone"), HasSubstr("1 test did not run")));
}

TEST(OwnRecipe, CommonJsToEsmMovesAFile) {
  const Sandbox project({{"package.json", R"({"type": "module"})"},
                         {"half.cjs", "module.exports = { half: (n) => n / 2 };\n"},
                         {"index.js", "export { half } from './half.js';\n"},
                         {"half.test.js",
                          "import test from 'node:test';\nimport { half } from './index.js';\ntest('half', () => { if "
                          "(half(4) !== 2) throw 1; });\n"}});
  project.write("index.js", "import old from './half.cjs';\nexport const { half } = old;\n");
  Json reply = calls("delete_file", {{"path", "half.cjs"}});
  reply["calls"].push_back(writes("half.js", "export const half = (n) => n / 2;\n")["calls"][0]);
  reply["calls"].push_back(calls("modify_code", {{"path", "index.js"},
                                                 {"old", project.read("index.js")},
                                                 {"new", "export { half } from './half.js';\n"}})["calls"][0]);
  Strings arguments = {"migrate", example_recipe("commonjs-to-esm"), ".", "--json"};
  append(arguments, replaying(project, {reply}));
  const Ran ran = regreen(project, arguments);
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_TRUE(project.has("half.js") && !project.has("half.cjs"));
}

TEST(OwnRecipe, LandsNoWreckageOfARewrite) {
  for (const char* keys : {"rewrite = ': >{file}; exit 1'\n", "rewrite = 'mv {file} {file}.md'\nmay-remove = true\n",
                           "rewrite = 'mv {file} taken'\nmay-remove = true\nallow = ['taken']\n"}) {
    const Notes project(1, keys);
    project.write("taken", "mine");
    EXPECT_EQ(project.migrate().status, 1) << keys;
    EXPECT_EQ(project.read(note_path(0)) + project.read("taken"), note_text(0, "old") + "mine");
  }
}

TEST(OwnRecipe, VerifiesAnyonesChange) {
  const Notes project(2);
  project.write(note_path(0), note_text(0, "new"));
  project.write(note_path(1), "");
  EXPECT_THAT(statuses_in(regreen(project, {"verify", "recipe", "notes", "--json"})),
              ElementsAre(std::pair(note_path(0), "accepted"), std::pair(note_path(1), "rejected")));
}

TEST(Agent, GetsItsFindingsBackAndOnlyTheKeysThatArePassedOn) {
  const Notes project(1);
  project.write("agent.sh", R"sh(prompt=$(cat)
echo "keys: $OPENAI_API_KEY${ANTHROPIC_API_KEY:+ and more}" | sed s/sk-/SK-/
echo history >.agent.log
case $prompt in
  *'edits to recipe/recipe.toml were discarded'*) echo new >"$1" ;;
  *) : >"$1"; : >recipe/recipe.toml ;;
esac
)sh");
  project.commit();
  const Ran ran = regreen(project, Notes::arguments({"--agent", "sh agent.sh {file}", "--pass-env", "OPENAI_API_KEY"}),
                          {{"OPENAI_API_KEY", "sk-passed-on-0001"}, {"ANTHROPIC_API_KEY", "sk-held-back-0002"}});
  EXPECT_EQ(ran.outcome(), "accepted");
  EXPECT_EQ(ran.task()["by"], "agent");
  EXPECT_THAT(requests_sent(project).at(1), HasSubstr("This file is now empty"));
  EXPECT_THAT(regreen(project, {"show"}).out, HasSubstr("keys: SK-passed-on-0001\n"));
  EXPECT_EQ(project.shell("git status --porcelain"), " M notes/0.txt\n");
}

TEST(Agent, OfTheSettingsGivesWayToAModelOnTheCommandLine) {
  const Notes project(1);
  project.write("regreen.toml", "agent = 'echo new >{file}'\n");
  project.migrate({"--model", "none"});
  EXPECT_EQ(project.read(note_path(0)), note_text(0, "old"));
  EXPECT_EQ(project.migrate({}).outcome(), "accepted");
}

TEST(Agent, CannotEditTheUsersTreeEvenInPlace) {
  const Notes project(1);
  project.write("kept.txt", "mine\n");
  project.commit();
  const std::string agent = "echo new >{file}; rm kept.txt; echo made >made.txt";
  EXPECT_EQ(project.migrate({"--agent", agent, "--workspace", "in-place"}).outcome(), "accepted");
  EXPECT_EQ(project.shell("git status --porcelain"), " M notes/0.txt\n");
}

}  // namespace
}  // namespace regreen
