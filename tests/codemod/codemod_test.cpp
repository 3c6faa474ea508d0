#include "codemod/workshop.h"

namespace regreen {
namespace {

using ::testing::Contains;

const Strings kByModel = {"codemod", "mod", "--no-rules"};

TEST(Codemod, PausesAndThenDeliversWhatPassesItsOwnTest) {
  const Workshop project("");
  const Ran paused =
      project.ask({says("```ts\nconst n = <number>db.fetchAll().length;\n```\n```ts\nnot ( code\n```\n```ts "
                        "unchanged\nfetchAll();\n```\n```ts\ncut off")});
  EXPECT_EQ(paused.status, 4) << paused;
  const std::string variations = project.read("mod/input-variations.md");
  EXPECT_THAT(variations,
              AllOf(HasSubstr("<number>"), HasSubstr("```ts unchanged\nfetchAll();"), Not(HasSubstr("not ( code"))));

  const std::string edited =
      "\xEF\xBB\xBF" + replace_all(variations + "\n~~~jsx\n<a>{x.fetchAll()}</a>;\n~~~", "\n", "\r\n");
  project.write("mod/input-variations.md", edited);
  const Ran ran = project.ask({writes("mod/codemod.ts", transform(kRename + "const n: string = 1; void n;")),
                               writes("mod/codemod.ts", transform(kRename))},
                              kByModel);
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(requests_sent(project).at(1), HasSubstr("TS2322"));
  EXPECT_THAT(ran.out, HasSubstr("nobody has confirmed the output for variation-1, variation-3"));
  EXPECT_THAT(ran.task()["exhibit"], HasSubstr("+<a>{x.list()}</a>;"));
  EXPECT_EQ(project.read("mod/input-variations.md"), edited);
  EXPECT_THAT(project.read("mod/codemod.ts"), HasSubstr("  const root = j(file.source);\n"));

  project.write("mod/__testfixtures__/variation-3.output.jsx", "<a>{x.all()}</a>;\n");
  EXPECT_FALSE(must(run({{"node", "--test", "mod/codemod.test.mjs"}, {}, project.root()})).ok());
}

TEST(Codemod, ItsTestRunsUnderTheProjectsJest) {
  const Workshop project;
  fs::remove_all(project.root() / "node_modules");
  fs::create_directory_symlink(source_folder() / "node_modules", project.root() / "node_modules");
  fs::remove(project.root() / "src/other.js");
  project.write("package.json", "{}");
  project.write("vitest.config.mjs", "export default { test: { include: ['none'] } };");
  const Ran ran = project.ask({writes("mod/codemod.ts", transform(kRename))}, kByModel);
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(ran.out, HasSubstr("its tests pass with `npx jest"));
}

TEST(Codemod, FlowGivesTheSameNodesAsOtherJavaScript) {
  const Workshop project(".js", "class A { fetchAll() {} }\n", "class A { list() {} }\n",
                         "```js\nimport type { T } from 't';\nclass B<U> { n: T; fetchAll(u: ?U): T {} }\n```\n");
  const std::string rename =
      "root.find(j.MethodDefinition, { key: { name: 'fetchAll' } }).forEach((path) => { path.node.key = "
      "j.identifier('list'); });";
  const Ran ran = project.ask({writes("mod/codemod.ts", transform(rename))}, kByModel);
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(project.read("mod/__testfixtures__/variation-1.output.js"), HasSubstr("list(u: ?U): T"));
}

TEST(Codemod, MayUseTheNameOfTheFile) {
  const Workshop project(".js", "log(HERE);\n", "log('example-input.js');\n", "```js\nwarn(HERE);\n```\n");
  project.write("mod/__testfixtures__/own.input.js", "f(HERE);\n");
  project.write("mod/__testfixtures__/own.output.js", "f('own.input.js');\n");
  const std::string name =
      "root.find(j.Identifier, { name: 'HERE' }).replaceWith(() => j.literal(file.path.replace(/.*[/]/, '')));";
  const Ran ran = project.ask({writes("mod/codemod.ts", transform(name))}, kByModel);
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
}

TEST(Codemod, AFreshStartAsksForNewVariationsUnlessAPersonHasSeenThem) {
  const Workshop project("");
  const Json right = writes("mod/codemod.ts", transform(kRename));
  const Ran ran = project.ask({says("```ts\nnothing.toDo();\n```"), right, says("```ts\na.fetchAll(1);\n```"), right},
                              {"codemod", "mod", "--no-rules", "--yes", "--max-attempts", "1"});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(project.read("mod/input-variations.md"), AllOf(HasSubstr("a.fetchAll(1)"), Not(HasSubstr("toDo"))));
}

TEST(Codemod, BadInputIsNamedBeforeAnyRequest) {
  const Workshop same(".js", "f('a');\n", "f(\"a\")\n", "");
  EXPECT_THAT(same.ask({says("")}).err, HasSubstr("mod/example-input.js and mod/example-output.js are the same"));
  const Workshop project("```ts unchaged\nx;\n```\n");
  EXPECT_THAT(project.ask({says("")}).err,
              HasSubstr("mod/input-variations.md:1: a block is marked expected or unchanged"));
  fs::remove_all(project.root() / "node_modules");
  EXPECT_THAT(project.ask({says("")}).err, HasSubstr("npm install --save-dev jscodeshift"));
  EXPECT_THAT(requests_sent(project), IsEmpty());
}

TEST(Judge, RunsTheCodemod) {
  const Workshop project;
  EXPECT_THAT(project.faults_of(kRename), IsEmpty());
  EXPECT_THAT(project.faults_of("for (;;);", {"--timeout", "1"}), ElementsAre("The codemod fails on the example."));
  EXPECT_THAT(project.faults_of(replace_all(kRename, ", { property: { name: 'fetchAll' } }", "")),
              Contains(HasSubstr("nothing to do with the example")));
  EXPECT_THAT(project.faults_of(kRename + "if (file.source.includes('db.list')) return file.source + ';';"),
              ElementsAre(HasSubstr("a second time")));
}

TEST(Judge, LetsAnImportGoThatOnlyTheOldCodeUsed) {
  const Workshop project(".js", "lib.old();\n", "lib.fresh();\n",
                         "```js\nimport lib, { old as go } from 'lib';\ngo();\n```\n");
  const std::string start = "return file.source.replaceAll('.old', '.fresh').replace(', { old as go }', '')";
  EXPECT_THAT(project.faults_of(start + ".replace('go()', 'lib.fresh()');"), IsEmpty());
  EXPECT_THAT(project.faults_of(start + ";"), ElementsAre(HasSubstr("uses `go`, which nothing declares")));
}

TEST(Pitfalls, AHeaderGoesWithTheFirstStatement) {
  const Workshop project(".js", "import 'shim';\nrun();\n", "run();\n",
                         "```js\n// Licence\nimport 'shim';\n<b />;\n```\n");
  EXPECT_THAT(project.faults_of("root.find(j.ImportDeclaration).remove();"),
              Contains(HasSubstr("loses the comment `Licence`")));
}

TEST(Pitfalls, ReprintingPutsSpacesInATemplate) {
  const Workshop project(".js", "function f() { go(); }\n", "function f() { start(); go(); }\n",
                         "```js\nfunction f() {\n  go(`a\nb`);\n}\n```\n");
  EXPECT_THAT(project.faults_of("if (/start|other/.test(file.source)) return; return file.source.replace('go(', "
                                "'start(); go(').replace('a\\nb', 'a\\n  b');"),
              ElementsAre(HasSubstr("white space inside a template string")));
}

TEST(Pitfalls, OnlyParenthesesThatMatterCount) {
  const Workshop project(
      ".js", "async () => load();\n", "async () => await load();\n",
      "```js\nasync () => load()?.name;\n```\n```js expected\nasync () => (await load())?.name;\n```\n");
  const std::string start = "if (file.source.includes('await')) return; return file.source.replaceAll('load()', ";
  EXPECT_THAT(project.faults_of(start + "'await load()');"),
              ElementsAre("The codemod does not give the expected output for this variation."));
  EXPECT_THAT(project.faults_of(start + "'((await load()))');"), IsEmpty());
}

TEST(Migrating, AppliesTheCodemodAndSendsWhatItGotWrongToTheModel) {
  const Workshop project;
  project.write("mod/codemod.ts", transform(kRename));
  project.write("src/a.ts", "a.fetchAll();\r\n");
  project.write("src/b.js", "const { fetchAll } = b;\nfetchAll();\n");
  const Ran ran = project.ask({writes("src/b.js", "const { list } = b;\nlist();\n")}, {"migrate", "mod", "src"});
  EXPECT_EQ(ran.json()["tasks"].size(), 2);
  EXPECT_EQ(ran.task()["by"], "rules");
  EXPECT_EQ(project.read("src/a.ts"), "a.list();\r\n");
  EXPECT_EQ(project.read("src/b.js"), "const { list } = b;\nlist();\n") << ran;
}

TEST(Migrating, TestsThatNoCommandRunsAreLeftForReview) {
  const Workshop project;
  project.write("mod/codemod.ts", transform(kRename));
  project.write("src/a.test.js", "test('lists', () => expect(a.fetchAll()).toEqual([]));\n");
  const Ran ran = regreen(project, {"migrate", "mod", "src/a.test.js", "--model", "none", "--json"});
  EXPECT_EQ(ran.outcome(), "review by parity") << ran;
  EXPECT_THAT(project.read("src/a.test.js"), HasSubstr("fetchAll"));
}

TEST(Migrating, ACodemodThatFailsOnAFileProposesNothingForIt) {
  const Workshop project;
  project.write("mod/codemod.js", R"(module.exports = ({ source }) => {
  if (source.includes("throws")) throw new Error("thrown");
  if (source.includes("exits")) process.exit(0);
  if (source.includes("rejects.fetchAll")) Promise.reject(new Error("not awaited"));
  if (source.includes("unchanged")) return void Promise.reject(new Error("not the next file's failure"));
  return source.replace("fetchAll", "list");
};
)");
  for (const std::string name : {"exits", "rejects", "throws", "unchanged", "works"})
    project.write("src/" + name + ".js", name + ".fetchAll();\n");
  const Ran ran = regreen(project, {"migrate", "mod", "src", "--model", "none", "--json"});
  EXPECT_EQ(project.shell("cat src/exits.js src/rejects.js src/throws.js src/works.js"),
            "exits.fetchAll();\nrejects.fetchAll();\nthrows.fetchAll();\nworks.list();\n");
  EXPECT_THAT(ran.out, HasSubstr("Error: not awaited"));
}

TEST(Migrating, AFixtureIsNoUserOfWhatTheCodemodRenames) {
  const Workshop project(".js", "class A { fetchAll() {} }\nx.fetchAll();\n", "class A { list() {} }\nx.list();\n", "");
  project.write("mod/codemod.js", "module.exports = ({ source }) => source.replaceAll('fetchAll', 'list');\n");
  project.write("mod/__testfixtures__/use.input.js", "import { Db } from '../../src/db';\nnew Db().fetchAll();\n");
  project.write("mod/__testfixtures__/use.output.js", "import { Db } from '../../src/db';\nnew Db().list();\n");
  project.write("src/db.js", "export class Db { fetchAll() {} }\n");
  EXPECT_EQ(regreen(project, {"migrate", "mod", "src", "--model", "none", "--json"}).outcome(), "accepted");
}

TEST(Migrating, APartLandsOnlyWithPassingTestsAndLessWorkLeft) {
  const Workshop project;
  project.write("mod/codemod.ts", transform(kRename));
  const std::string both = "a.fetchAll();\nconst { fetchAll } = b;\n";
  project.write("src/a.js", both);
  const Strings command = {"migrate", "mod", "src", "--model", "none", "--json"};
  Strings with_failing_test = command;
  append(with_failing_test, {"--test", "false"});
  regreen(project, with_failing_test);
  EXPECT_EQ(project.read("src/a.js"), both);
  EXPECT_EQ(regreen(project, command).task()["status"], "partial");
  const std::string part = project.read("src/a.js");
  EXPECT_EQ(part, "a.list();\nconst { fetchAll } = b;\n");
  project.ask({writes("src/a.js", part + "other();\n")},
              {"migrate", "mod", "src", "--max-attempts", "1", "--restarts", "0"});
  EXPECT_EQ(project.read("src/a.js"), part);
}

TEST(Migrating, AFileMayNotBeEmptiedOrRemoved) {
  const Workshop project;
  project.write("mod/codemod.ts", transform(kRename));
  project.write("src/a.js", "start();\na.fetchAll();\n");
  project.commit();
  for (const char* command : {"echo >src/a.js", "rm src/a.js"}) {
    project.shell(command);
    EXPECT_EQ(regreen(project, {"verify", "mod", "src", "--json"}).outcome(), "rejected by output") << command;
  }
}

TEST(Judge, ALinterOrFormatterThatCrashesIsNoPass) {
  const Workshop project;
  fs::create_directory_symlink(source_folder() / "node_modules/eslint", project.root() / "node_modules/eslint");
  const Json right = writes("mod/codemod.ts", transform(kRename));
  project.write(".prettierrc", R"({"plugins": ["absent"]})");
  EXPECT_THAT(project.ask({right}, kByModel).task()["reasons"].dump(), HasSubstr("Prettier did not run"));
  fs::remove(project.root() / ".prettierrc");
  project.write("eslint.config.js", "require('absent');\n");
  EXPECT_THAT(project.ask({right}, kByModel).task()["reasons"].dump(), HasSubstr("ESLint did not run"));
  fs::remove(project.root() / "eslint.config.js");
  EXPECT_EQ(project.ask({right}, kByModel).outcome(), "accepted");
}

}  // namespace
}  // namespace regreen
