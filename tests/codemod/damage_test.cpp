// What a codemod must leave alone, the project's Prettier and TypeScript, and what a run prints.

#include "codemod/workshop.h"

namespace regreen {
namespace {

using ::testing::Contains;

std::string plain_codemod(const std::string& body) {
  return "module.exports = (file, api) => {\nconst j = api.jscodeshift; const root = j(file.source);\n" + body +
         "\nreturn root.toSource(); };\n";
}

// A project with a finished codemod.
class Migration : public Workshop {
 public:
  Migration(const std::string& extension, const std::string& input, const std::string& output, const std::string& body)
      : Workshop(extension, input, output, "") {
    write("mod/codemod.js", plain_codemod(body));
    write(".prettierignore", "src\n");
  }

  Ran apply(const FileTexts& files, const Strings& flags = {"--json"}) const {
    for (const auto& [path, text] : files) write(path, text);
    Strings arguments = {"migrate", "mod", "src", "--model", "none"};
    append(arguments, flags);
    return regreen(*this, arguments);
  }

  // Each file starts with the first text of its pair, and must end with the second.
  void expect_results(const std::map<std::string, std::pair<std::string, std::string>>& files) const {
    for (const auto& [path, texts] : files) write(path, texts.first);
    const Ran ran = apply({});
    for (const auto& [path, texts] : files) EXPECT_EQ(read(path), texts.second) << path << "\n" << ran;
  }
};

void use_version(const Sandbox& project, const std::string& package, const std::string& major) {
  fs::remove(project.root() / "node_modules" / package);
  fs::create_directory_symlink(source_folder() / "tests/codemod/tools/node_modules" / (package + "-" + major),
                               project.root() / "node_modules" / package);
}

const std::string kRenameBox =
    "root.find(j.JSXIdentifier, { name: 'Box' }).forEach(({ node }) => { node.name = 'Stack'; });";

const std::string kImportNow = R"(
const calls = root.find(j.CallExpression, { callee: { object: { name: 'Date' } } });
if (!calls.size()) return;
calls.replaceWith(() => j.callExpression(j.identifier('now'), []));
root.get().node.program.body.unshift(j.importDeclaration([j.importSpecifier(j.identifier('now'))], j.literal('clock')));)";

const std::string kAddStart = R"(
if (file.source.includes('start')) return;
root.find(j.FunctionDeclaration, { id: { name: 'go' } }).forEach(({ node }) => {
  node.body.body.unshift(j.expressionStatement(j.callExpression(j.identifier('start'), [])));
});)";

// It renames keys and exports too.
const std::string kRenameEverywhere =
    "root.find(j.Identifier, (node) => /^fetchUser$/.test(node.name)).forEach(({ node }) => { node.name = 'loadUser'; "
    "});";
const std::string kFetchUser = "import { fetchUser } from 'api';\n";
const std::string kLoadUser = "import { loadUser } from 'api';\n";

// It forgets whether an import was of a type.
const std::string kMoveImports = R"(
root.find(j.ImportDeclaration, { source: { value: 'ui' } }).replaceWith(({ node }) =>
  j.importDeclaration(node.specifiers.map((s) => j.importSpecifier(s.imported, s.local)), j.literal('kit')));)";

TEST(Splicing, JsxTextKeepsItsSpacesAndEntities) {
  const Migration project(".jsx", "<Box>hi</Box>;\n", "<Stack>hi</Stack>;\n", kRenameBox);
  const std::string text =
      "export const Note = ({ count }) => {\n  return (\n    <Box title='a\n  b'>\n      You have {count} new "
      "&lt;letters&gt;&nbsp;\n      <b>and</b> more\n    </Box>\n  )\n}\n";
  const std::pair texts(text, replace_all(text, "Box", "Stack"));
  project.expect_results({{"src/a.jsx", texts}, {"src/b.tsx", texts}});
}

TEST(Splicing, AnEditOfJsxTextThatTheCodemodMeansIsKept) {
  const Migration project(
      ".jsx", "<Box>{a} px</Box>;\n", "<Stack>{a}px</Stack>;\n",
      kRenameBox + "root.find(j.JSXText, { value: ' px' }).forEach(({ node }) => { node.value = 'px'; });");
  project.expect_results(
      {{"src/a.jsx", {"<Box>{w} px<br />{n} items</Box>;\n", "<Stack>{w}px<br />{n} items</Stack>;\n"}}});
}

TEST(Splicing, AnElementThatIsWrappedLeavesItsParenthesesOutside) {
  const Migration project(".tsx", "<App />;\n", "<Theme><App /></Theme>;\n", R"(
if (file.source.includes('Theme')) return;
const name = j.jsxIdentifier('Theme');
root.findJSXElements('App').replaceWith(({ node }) =>
  j.jsxElement(j.jsxOpeningElement(name), j.jsxClosingElement(name), [j.jsxText('\n'), node, j.jsxText('\n')]));)");
  project.expect_results({{"src/a.tsx",
                           {"const a = (\n  <App>\n    {1} page\n  </App>\n)\n",
                            "const a = (\n  <Theme>\n    <App>\n      {1} page\n    </App>\n  </Theme>\n)\n"}}});
}

TEST(Splicing, WhatMustComeFirstStaysFirst) {
  const Migration project(".ts", "Date.now();\n", "import { now } from 'clock';\nnow();\n", kImportNow);
  const auto below = [](const std::string& top) {
    return std::pair(top + "import a from 'a';\n\na(Date.now());\n",
                     top + "import { now } from 'clock';\nimport a from 'a';\n\na(now());\n");
  };
  project.expect_results({{"src/client.js", below("'use client';\n")},
                          {"src/client.tsx", below("'use client';\n")},
                          {"src/header.ts", below("// @ts-nocheck\n")},
                          {"src/licence.js", below("/* Ours */\n\n")},
                          {"src/script.ts", below("#!/usr/bin/env node\n'use strict';\n")}});
}

TEST(Splicing, AReprintedBlockKeepsItsLayout) {
  const Migration project(".js", "function go() { run(); }\n", "function go() { start(); run(); }\n", kAddStart);
  const auto around = [](const std::string& top, const std::string& added, const std::string& rest) {
    return std::pair(top + rest, top + added + rest);
  };
  project.expect_results({{"src/template.js", around("function go() {\n", "  start();\n",
                                                     "  run(`a\nb\n      c`)\n\n\n  ;[1].map(x => (x))\n}\n")},
                          {"src/tabs.ts", around("function go() { // why\n\t\"use server\"\n", "\tstart();\n",
                                                 "\trun(`\n\t\ta`);  // one\n}")},
                          {"src/endings.js", around("\xEF\xBB\xBF// é\nfunction go() {\r\n", "  start();\r\n",
                                                    "  a();\r\n  b();\r\n}\r\n")},
                          {"src/inline.js", around("function go() { ", "start(); ", "run( 1 ); }\n")}});
}

TEST(Splicing, AListKeepsItsStyleAndItsComments) {
  const Migration project(".js", "f({ old: 1 });\n", "f({ fresh: true });\n", R"(
root.find(j.ObjectExpression).forEach(({ node }) => {
  const others = node.properties.filter((item) => item.key.name !== 'old');
  if (others.length < node.properties.length)
    node.properties = [...others, j.property('init', j.identifier('fresh'), j.literal(true))];
});)");
  project.expect_results({{"src/a.js", {"f({old: 1, a: 'x', b: (2)})\n", "f({a: 'x', b: (2), fresh: true})\n"}},
                          {"src/b.js",
                           {"f({\n  old: 1,\n  a: {\n    b: 1,\n  }, // one\n  c: 2, // two\n})\n",
                            "f({\n  a: {\n    b: 1,\n  }, // one\n  c: 2, // two\n  fresh: true,\n})\n"}}});
}

TEST(Splicing, CommentsThatThePrinterMovesStayWhereTheyWere) {
  const Migration project(".js", "send(a);\n", "send(a, now);\n", R"(
root.find(j.CallExpression, { callee: { name: 'send' } }).forEach(({ node }) => {
  if (node.arguments.length === 1) node.arguments.push(j.identifier('now'));
});)");
  const std::string top = "send(\n  // @ts-expect-error\n  'a' + // first\n    'b'";
  project.expect_results({{"src/a.ts", {top + "\n);\n", top + ",\n  now\n);\n"}}});
}

TEST(Splicing, ApplyingKeepsTheCommentsAroundAReplacedStatement) {
  const Migration project(".ts", "import { A } from 'ui';\n", "import { A } from 'kit';\n", kMoveImports);
  const std::string text = "// Licence\n// of ours\nimport { A } from 'ui'; // why\n\n// Next\nuse(A);\n";
  project.expect_results({{"src/a.ts", {text, replace_all(text, "'ui'", "'kit'")}}});
}

TEST(Splicing, ACommentThatTheCodemodWritesIsKept) {
  const Migration project(".js", "a.fetchAll();\n", "// Paged\na.list();\n", R"(
root.find(j.ExpressionStatement, { expression: { callee: { property: { name: 'fetchAll' } } } })
  .forEach(({ node }) => { node.comments = [j.commentLine(' Paged')]; });)" + kRename);
  project.expect_results({{"src/a.js", {"b( 1 )\na.fetchAll( 2 )\n", "b( 1 )\n// Paged\na.list( 2 )\n"}}});
}

TEST(Splicing, ACodemodThatEditsTextComesThroughAsItWrote) {
  const Migration project(".js", "a.fetchAll();\n", "a.list();\n",
                          "return file.source.replace(\"fetchAll('x', (y))\", 'list( \"x\",y );');");
  project.expect_results({{"src/a.js", {"a.fetchAll('x', (y));\n", "a.list( \"x\",y );;\n"}}});
}

TEST(Splicing, TheDeliveredTestPassesUnderPlainJscodeshift) {
  const Workshop project(".tsx", "Date.now();\n", "import { now } from 'clock';\nnow();\n",
                         "```tsx\n'use client';\nDate.now();\n```\n```js\n'use client';\nDate.now(1);\n```\n"
                         "```tsx\nfunction f() {\n  return (\n    <b>{Date.now()} &lt; ms</b>\n  );\n}\n```\n");
  project.write("mod/codemod.js", plain_codemod(kImportNow));
  const Ran ran = regreen(project, {"codemod", "mod", "--model", "none", "--json"});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_EQ(project.read("mod/__testfixtures__/variation-1.output.tsx"),
            "'use client';\nimport { now } from 'clock';\nnow();\n");
  EXPECT_TRUE(must(run({{"node", "--test", "mod/codemod.test.mjs"}, {}, project.root()})).ok());
}

TEST(KeptNames, KeysAndExportsAreMended) {
  const Migration project(".ts", kFetchUser + "fetchUser();\n", kLoadUser + "loadUser();\n", kRenameEverywhere);
  project.expect_results(
      {{"src/key.ts",
        {kFetchUser + "use('é', { a: 1, fetchUser });\n", kLoadUser + "use('é', { a: 1, fetchUser: loadUser });\n"}},
       {"src/pattern.js", {"const { fetchUser = f } = props;\n", "const { fetchUser: loadUser = f } = props;\n"}},
       {"src/require.js", {"const { fetchUser } = require('api');\n", "const { loadUser } = require('api');\n"}},
       {"src/export.js", {kFetchUser + "export { fetchUser };\n", kLoadUser + "export { loadUser as fetchUser };\n"}},
       {"src/again.ts",
        {"export { a, fetchUser } from 'api';\n", "export { a, loadUser as fetchUser } from 'api';\n"}}});
}

TEST(KeptNames, TheKeysOfTheMigratedModuleMayChange) {
  const Migration project(".ts", kFetchUser + "fetchUser();\n", kLoadUser + "loadUser();\n", kRenameEverywhere);
  const auto renamed = [](const std::string& text) {
    return std::pair(text, replace_all(text, "fetchUser", "loadUser"));
  };
  project.expect_results({{"src/default.ts", renamed("import api from 'api';\nconst { fetchUser } = api;\n")},
                          {"src/namespace.ts", renamed("import * as api from 'api';\nconst { fetchUser } = api;\n")},
                          {"src/lazy.ts", renamed("import('api').then(({ fetchUser }) => fetchUser());\n")}});
}

TEST(KeptNames, WhatCannotBeMendedIsRejected) {
  const Migration project(".ts", kFetchUser + "fetchUser();\n", kLoadUser + "loadUser();\n", kRenameEverywhere);
  const FileTexts files = {{"src/declared.ts", "export function fetchUser() {}\n"},
                           {"src/read.ts", kFetchUser + "const all = { fetchUser };\nall.fetchUser();\n"}};
  const Ran ran = project.apply(files);
  EXPECT_EQ(ran.status, 1) << ran;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("no longer exports `fetchUser`"),
                             HasSubstr("turns the key of `{ fetchUser }` into `loadUser`")));
  for (const auto& [path, text] : files) EXPECT_EQ(project.read(path), text);
}

TEST(KeptNames, AnImportOfATypeStaysOne) {
  const Migration project(".ts", "import { A } from 'ui';\n", "import { A } from 'kit';\n", kMoveImports);
  const auto moved = [](const std::string& text) { return std::pair(text, replace_all(text, "'ui'", "'kit'")); };
  project.expect_results({{"src/whole.ts", moved("import type { A, B } from 'ui';\nlet a: A<B>;\n")},
                          {"src/inline.ts", moved("import { type A, b } from 'ui';\nlet a: A = b;\n")},
                          {"src/flow.js", moved("import typeof { A } from 'ui';\nlet a: A;\n")}});
}

// A codemod that is being written will also be run without regreen, so it has to be right by itself.
TEST(KeptNames, TheJudgeRejectsACodemodThatNeedsMending) {
  const Workshop renaming(".ts", kFetchUser + "fetchUser();\n", kLoadUser + "loadUser();\n",
                          "```ts\n" + kFetchUser + "use({ fetchUser });\n```\n");
  EXPECT_THAT(renaming.faults_of(kRenameEverywhere), Contains(HasSubstr("turns the key of `{ fetchUser }`")));
  const Workshop moving(".ts", "import { A } from 'ui';\n", "import { A } from 'kit';\n",
                        "```ts\nimport type { B } from 'ui';\n```\n");
  EXPECT_THAT(moving.faults_of(kMoveImports), Contains(HasSubstr("imports the type `B` as a value")));
}

TEST(KeptNames, TheExampleMayChangeThem) {
  const Migration keys(".js", "query({ cacheTime: 1 });\n", "query({ gcTime: 1 });\n",
                       "return file.source.replace('{ cacheTime }', '{ gcTime: cacheTime }');");
  keys.expect_results(
      {{"src/a.js", {"(cacheTime) => query({ cacheTime });\n", "(cacheTime) => query({ gcTime: cacheTime });\n"}}});
  const Migration exports(".js", "export const fetchUser = 1;\n", "export const loadUser = 1;\n", kRenameEverywhere);
  exports.expect_results({{"src/a.js", {"export function fetchUser() {}\n", "export function loadUser() {}\n"}}});
  const Migration kinds(".ts", "import type { A } from 'ui';\n", "import { A } from 'kit';\n", kMoveImports);
  kinds.expect_results({{"src/a.ts", {"import type { B } from 'ui';\n", "import { B } from 'kit';\n"}}});
}

class Formatting : public ::testing::TestWithParam<std::string> {
 protected:
  Formatting() {
    if (GetParam() == "2") use_version(project_, "prettier", "2");
    project_.write(".prettierignore", "ignored.js\n");
  }

  const Migration project_{".js", "a.fetchAll();\n", "a.list({ all: true });\n",
                           R"js(return file.source.replaceAll('fetchAll()', 'list({all:"yes"})');)js"};
};

TEST_P(Formatting, OnlyWrittenLinesFollowTheProjectsSettings) {
  project_.write(".prettierrc", R"({"semi": false, "singleQuote": true, "printWidth": 40, "trailingComma": "all"})");
  project_.expect_results(
      {{"src/clean.js",
        {"const everyone = users.fetchAll()\r\n", "const everyone = users.list({\r\n  all: 'yes',\r\n})\r\n"}},
       {"src/untidy.js",
        {"if (x) {\n    b( \"1\" );\n    a.fetchAll();\n    c( 2 );\n}\n",
         "if (x) {\n    b( \"1\" );\n    a.list({ all: 'yes' })\n    c( 2 );\n}\n"}},
       {"src/ignored.js", {"a.fetchAll()\n", "a.list({all:\"yes\"})\n"}}});
}

TEST_P(Formatting, WithoutSettingsOnlyAFileThatMetTheDefaultsGetsThem) {
  project_.expect_results({{"src/clean.js", {"a.fetchAll();\n", "a.list({ all: \"yes\" });\n"}},
                           {"src/own.js", {"a.fetchAll()\n", "a.list({all:\"yes\"})\n"}}});
}

TEST_P(Formatting, AModelsEditIsFormattedToo) {
  project_.write(".prettierrc", R"({"semi": false})");
  project_.write("mod/codemod.js", plain_codemod(kRename));
  project_.write("src/a.js", "const { fetchAll } = b\nkeep( 1 );\n");
  const Ran ran = project_.ask({writes("src/a.js", "const {list} = b;\nkeep( 1 );\n")}, {"migrate", "mod", "src"});
  EXPECT_EQ(project_.read("src/a.js"), "const { list } = b\nkeep( 1 );\n") << ran;
}

TEST_P(Formatting, APrettierThatFailsIsNamed) {
  project_.write(".prettierrc", R"({"plugins": ["absent"]})");
  const Ran ran = project_.apply({{"src/a.js", "a.fetchAll();\n"}});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(ran.out, HasSubstr("not formatted, since Prettier failed"));
}

INSTANTIATE_TEST_SUITE_P(Prettier, Formatting, ::testing::Values("2", "3"),
                         [](const auto& test) { return test.param; });

class TypeCheck : public ::testing::TestWithParam<std::string> {
 protected:
  TypeCheck() {
    if (GetParam() != "5") use_version(project_, "typescript", GetParam());
    fs::create_directory_symlink(source_folder() / "node_modules/@types/node",
                                 project_.root() / "node_modules/@types/node");
    project_.write("mod/name.ts", "export const name: string | undefined = 'list';\n");
  }

  std::string reasons_with(const std::string& statement) const {
    project_.write("mod/codemod.ts", "import { name } from './name';\n" + transform(kRename + "\n" + statement));
    return regreen(project_, {"verify", "codemod", "mod", "--json"}).task()["reasons"].dump();
  }

  const Workshop project_;
};

TEST_P(TypeCheck, IsStrictAndFollowsImports) {
  EXPECT_THAT(reasons_with("void name.length;"), HasSubstr("TS18048"));
  EXPECT_THAT(reasons_with("void name?.length; void process.pid;"),
              AllOf(HasSubstr("Format it"), Not(HasSubstr("tsc"))));
}

TEST_P(TypeCheck, UsesTheProjectsOtherSettings) {
  project_.write("tsconfig.json",
                 R"({"compilerOptions": {"strict": false, "noUnusedLocals": true, "module": "preserve",
    "rootDir": "src"}, "include": ["src"]})");
  EXPECT_THAT(reasons_with("const unused = name.length;"), AllOf(HasSubstr("TS6133"), HasSubstr("TS18048")));
}

INSTANTIATE_TEST_SUITE_P(TypeScript, TypeCheck, ::testing::Values("5", "6", "7"),
                         [](const auto& test) { return test.param; });

TEST(NativeTypeScript, SettingsThatItRefusesAreNoPass) {
  const Workshop project;
  use_version(project, "typescript", "7");
  project.write("tsconfig.json", R"({"compilerOptions": {"moduleResolution": "node10"}})");
  project.write("mod/codemod.ts", transform(kRename));
  const Ran ran = regreen(project, {"verify", "codemod", "mod"});
  EXPECT_EQ(ran.status, 3) << ran;
  EXPECT_THAT(ran.err, AllOf(HasSubstr("tsc did not run"), HasSubstr("moduleResolution")));
}

TEST(Output, ApplyingShowsDiffsAndTotalsAndNamesOnlyWhatIsLeft) {
  const Migration project(".js", "a.fetchAll();\n", "a.list();\n", "if (/left/.test(file.path)) throw 1;" + kRename);
  FileTexts files;
  for (const std::string name : {"a", "b", "c", "d", "left"}) files["src/" + name + ".js"] = name + ".fetchAll();\n";
  const Ran ran = project.apply(files, {});
  EXPECT_THAT(ran.out, AllOf(HasSubstr("+a.list();"), HasSubstr("+d.list();"), HasSubstr("rejected src/left.js"),
                             HasSubstr("5 files: 4 accepted, 1 rejected"), Not(HasSubstr("accepted src/")),
                             Not(HasSubstr("✓"))));
  EXPECT_THAT(ran.err, Not(HasSubstr("src/a.js")));
}

TEST(Output, APauseIsNoFailure) {
  const Workshop project("");
  Strings arguments = {"codemod", "mod"};
  append(arguments, replaying(project, {says("```ts\ndb.fetchAll(1);\n```\n")}));
  const Ran ran = regreen(project, arguments);
  EXPECT_EQ(ran.status, 4) << ran;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("→ Look over the variations"), Not(HasSubstr("✗"))));
}

}  // namespace
}  // namespace regreen
