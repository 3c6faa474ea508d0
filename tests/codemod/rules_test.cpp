#include "codemod/workshop.h"

namespace regreen {
namespace {

struct Pair {
  std::string input, output;
};

// A project whose codemod the rules have written.
class Derived : public Workshop {
 public:
  Derived(const std::string& extension, const Pair& example, const std::string& description = "As in the example.")
      : Workshop(extension, example.input, example.output, ""), extension_(extension) {
    write("mod/description.md", description);
    written = regreen(*this, {"codemod", "mod", "--yes", "--model", "none", "--json"});
    EXPECT_EQ(written.outcome(), "accepted") << written;
  }

  // An empty output stands for no change.
  void expect_outputs(const std::vector<Pair>& pairs) const {
    const auto path = [&](std::size_t index) { return fmt::format("src/case{}{}", index, extension_); };
    for (std::size_t i = 0; i < pairs.size(); ++i) write(path(i), pairs[i].input);
    // Plain jscodeshift, so that nothing is mended afterwards.
    const std::string parser = contains(extension_, "ts") ? extension_.substr(1) : "babel";
    shell(
        "node node_modules/jscodeshift/bin/jscodeshift.js --run-in-band --fail-on-error -t mod/codemod.ts src "
        "--extensions=js,jsx,ts,tsx --parser=" +
        parser);
    for (std::size_t i = 0; i < pairs.size(); ++i)
      EXPECT_EQ(read(path(i)), pairs[i].output.empty() ? pairs[i].input : pairs[i].output);
  }

  // What `migrate` says is left in a file, as "LINE: MESSAGE".
  Strings left_in(const std::string& text) const {
    const std::string path = "left/file" + extension_;
    write(path, text);
    const Ran ran = regreen(*this, {"migrate", "mod", "left", "--model", "none", "--json"});
    Strings left;
    const Json task = ran.task();
    for (const auto& reason : task.at("reasons")) {
      if (reason["check"] == "leftover")
        left.push_back(fmt::format("{}: {}", reason["line"].get<int>(), reason["message"].get<std::string>()));
    }
    EXPECT_EQ(ran.status, left.empty() ? 0 : 1) << ran;
    return left;
  }

  Ran written;

 private:
  std::string extension_;
};

const Pair kMove = {"import { Box, Row } from 'ui'\n\nuse(Box, Row)\n",
                    "import { Row } from 'ui'\nimport { Box } from 'ui/box'\n\nuse(Box, Row)\n"};

TEST(Rules, MoveAnExportInEachFormOfImport) {
  const Derived project(".ts", kMove);
  project.expect_outputs({
      {"// Licence\nimport { Box as Frame } from 'ui'\n", "// Licence\nimport { Box as Frame } from 'ui/box'\n"},
      {"import type { Box, Row } from \"ui\";\n",
       "import type { Row } from \"ui\";\nimport type { Box } from \"ui/box\";\n"},
      {"import ui, { type Box } from 'ui'\n", "import ui from 'ui'\nimport { type Box } from 'ui/box'\n"},
      {"import {\r\n\tRow,\r\n\tBox,\r\n} from 'ui' // why\r\n",
       "import {\r\n\tRow,\r\n} from 'ui' // why\r\nimport { Box } from 'ui/box'\r\n"},
      {"import { Box } from 'ui'\nimport { Lid } from 'ui/box'\n", "import { Lid, Box } from 'ui/box'\n"},
      {"export { Row, Box as Crate } from 'ui'\n", "export { Row } from 'ui'\nexport { Box as Crate } from 'ui/box'\n"},
      {"import * as ui from 'ui'\nuse(ui.Box, ui.Row)\n",
       "import * as ui from 'ui'\nimport { Box } from 'ui/box'\nuse(Box, ui.Row)\n"},
      {"const { Row, Box: B } = require('ui');\n",
       "const { Row } = require('ui');\nconst { Box: B } = require('ui/box');\n"},
      {"import('ui').then((ui) => ui.Box)\n", "import('ui/box').then((ui) => ui.Box)\n"},
      {"type T = import('ui').Box\n", "type T = import('ui/box').Box\n"},
      {"import * as ui from 'ui'\nexport const f = (ui) => ui.Box\n"},
      {"import { Box } from 'other'\n"},
  });
}

TEST(Rules, RenameAnExportAndKeepKeysAndExportedNames) {
  const Derived project(
      ".js", {"import { fetchUser } from 'api';\nfetchUser(1);\n", "import { loadUser } from 'api';\nloadUser(1);\n"});
  project.expect_outputs({
      {"import { fetchUser } from 'api';\nexport const all = { fetchUser };\nexport { fetchUser };\n",
       "import { loadUser } from 'api';\nexport const all = { fetchUser: loadUser };\nexport { loadUser as fetchUser "
       "};\n"},
      {"export { fetchUser } from 'api';\n", "export { loadUser as fetchUser } from 'api';\n"},
      {"import { fetchUser } from 'api';\nconst loadUser = () => fetchUser();\n",
       "import { loadUser as fetchUser } from 'api';\nconst loadUser = () => fetchUser();\n"},
      {"import { fetchUser } from 'api';\n{\n  const fetchUser = 1;\n  use(fetchUser);\n}\nfetchUser();\n",
       "import { loadUser } from 'api';\n{\n  const fetchUser = 1;\n  use(fetchUser);\n}\nloadUser();\n"},
      {"import { fetchUser, loadUser } from 'api';\nfetchUser(loadUser);\n",
       "import { loadUser } from 'api';\nloadUser(loadUser);\n"},
      {"const api = require('api');\napi.fetchUser();\nother.fetchUser();\n",
       "const api = require('api');\napi.loadUser();\nother.fetchUser();\n"},
      {"const { fetchUser } = require('api');\nfetchUser();\n", "const { loadUser } = require('api');\nloadUser();\n"},
  });
}

TEST(Rules, RenameAnElementItsPropAndAValue) {
  const Derived project(".jsx", {"import { Box } from 'ui';\n<Box css={a} shape=\"circle\" old />;\n",
                                 "import { Stack } from 'ui';\n<Stack sx={a} shape=\"round\" />;\n"});
  project.expect_outputs({
      {"import { Box } from 'ui';\n<Box\n  old={1}\n  css=\"x\"\n>You have {count} new <i css={b} /></Box>;\n",
       "import { Stack } from 'ui';\n<Stack\n  sx=\"x\"\n>You have {count} new <i css={b} /></Stack>;\n"},
      {"import * as U from 'ui';\n<U.Box shape={a ? 'circle' : 'square'} {...{ css }} />;\n",
       "import * as U from 'ui';\n<U.Stack shape={a ? 'round' : 'square'} {...{ sx: css }} />;\n"},
      {"import { Box } from './own';\n<Box css={a} />;\n"},
  });
}

TEST(Rules, MovePropsIntoAnObject) {
  const Derived project(".jsx", {"import { Tip } from 'ui';\n<Tip Arrow={A} Body={B} />;\n",
                                 "import { Tip } from 'ui';\n<Tip slots={{ arrow: A, body: B }} />;\n"});
  project.expect_outputs({{"import Tip from 'ui/Tip';\n<Tip Body={X} slots={{ root: R }} />;\n",
                           "import Tip from 'ui/Tip';\n<Tip slots={{ root: R, body: X }} />;\n"}});
  EXPECT_THAT(project.left_in("import { Tip } from 'ui';\n\n<Tip Body={X} slots={mine} />;\n"),
              ElementsAre("3: The codemod says: `Body` cannot become `slots.body` here."));
}

TEST(Rules, RenameAMethod) {
  const Derived any(".js", {"users.fetchAll();\n", "users.list();\n"});
  any.expect_outputs({{"a?.b.fetchAll(1);\nc['fetchAll']();\nconst { fetchAll } = d;\nfetchAll();\n",
                       "a?.b.list(1);\nc['list']();\nconst { list: fetchAll } = d;\nfetchAll();\n"}});
  const Derived tied(".ts", {"import { Db } from 'db';\nconst db = new Db();\ndb.get(1);\n",
                             "import { Db } from 'db';\nconst db = new Db();\ndb.find(1);\n"});
  tied.expect_outputs(
      {{"import { Db } from 'db';\nclass A {\n  db = new Db();\n  f(d: Db) {\n    new "
        "Map().get(this.db.get(d.get(1)));\n  }\n}\n",
        "import { Db } from 'db';\nclass A {\n  db = new Db();\n  f(d: Db) {\n    new "
        "Map().get(this.db.find(d.find(1)));\n  }\n}\n"}});
  EXPECT_THAT(tied.left_in("import { db } from './db';\ndb.get(1);\n"),
              ElementsAre(HasSubstr("2: The codemod says: this may be")));
}

TEST(Rules, RegroupArguments) {
  const Derived project(".ts",
                        {"import { useQuery } from 'q';\nuseQuery(['a'], () => get(), { enabled: on });\n",
                         "import { useQuery } from 'q';\nuseQuery({ key: ['a'], run: () => get(), enabled: on });\n"});
  project.expect_outputs({
      {"import { useQuery as q } from 'q';\nq<T>(key, /* why */ load, options);\n",
       "import { useQuery as q } from 'q';\nq<T>({ key, run: /* why */ load, ...options });\n"},
      {"import * as Q from 'q';\nQ.useQuery([1], () => Q.useQuery([2], f));\n",
       "import * as Q from 'q';\nQ.useQuery({ key: [1], run: () => Q.useQuery({ key: [2], run: f }) });\n"},
      {"import { useQuery } from 'q';\nuseQuery({ key });\n"},
  });
  EXPECT_THAT(
      project.left_in("import { useQuery } from 'q';\nuseQuery(...all);\nuseQuery(either);\nkeys.map(useQuery);\n"),
      ElementsAre(HasSubstr("2: "), HasSubstr("3: "), HasSubstr("4: ")));
}

TEST(Rules, ReorderArgumentsOnlyWhereTheOrderCanBeTold) {
  const Derived project(".js", {"import { later } from 't';\nlater(100, () => go());\n",
                                "import { later } from 't';\nlater(() => go(), 100);\n"});
  project.expect_outputs(
      {{"import { later } from 't';\nlater(5, go);\nlater(wait, function () {});\nlater(go, 5);\n",
        "import { later } from 't';\nlater(go, 5);\nlater(function () {}, wait);\nlater(go, 5);\n"}});
  EXPECT_THAT(project.left_in("import { later } from 't';\nlater(a, b);\n"), ElementsAre(HasSubstr("2: ")));
}

TEST(Rules, WrapAndReplaceACall) {
  const Derived awaited(".js", {"import { cookies } from 'h';\nasync () => cookies();\n",
                                "import { cookies } from 'h';\nasync () => await cookies();\n"});
  awaited.expect_outputs(
      {{"import { cookies } from 'h';\nasync () => [cookies()?.name, await cookies(1), cookies().then(f)];\n",
        "import { cookies } from 'h';\nasync () => [(await cookies())?.name, await cookies(1), "
        "cookies().then(f)];\n"}});
  const Derived replaced(".js", {"import Dom from 'dom';\nDom.render(app, root);\n",
                                 "import { createRoot } from 'dom/client';\ncreateRoot(root).render(app);\n"});
  replaced.expect_outputs(
      {{"'use client';\nimport { render, flush } from 'dom';\nrender(a || b, find('x'));\nflush();\n",
        "'use client';\nimport { flush } from 'dom';\nimport { createRoot } from 'dom/client';\n"
        "createRoot(find('x')).render(a || b);\nflush();\n"}});
}

TEST(Rules, KeepTheMeaningOfTheCodeAround) {
  const std::string head = "import { get } from 'g'\nget\n";
  const Derived call(".ts", {"import { get } from 'g'\nget(o, k)\n", "import { get } from 'g'\nk[o] ?? null\n"});
  call.expect_outputs({
      {head + "use(get(o, k)!.x, () => get(k, { a: 1 }))\n",
       head + "use((k[o] ?? null)!.x, () => ({ a: 1 })[k] ?? null)\n"},
      {head + "const z = y\nget(k, a || b).run()\n", head + "const z = y\n;((a || b)[k] ?? null).run()\n"},
      {head + "use(get(q.pop(), q.length))\n"},
      {head + "let g = get\ng = other\ng(a, b)\n"},
  });
  const std::string top = "import { B } from 'ui';\n";
  const Derived props(".jsx", {top + "<B label={l} />;\n", top + "<B slots={{ text: l }} strict />;\n"});
  props.expect_outputs({
      {top + "<B strict label=\"a &amp; C:\\new\" />;\n", top + "<B strict slots={{ text: 'a & C:\\\\new' }} />;\n"},
      {top + "<B {...base} label=\"x\" />;\n", top + "<B strict {...base} label=\"x\" />;\n"},
      {top + "createElement(B, { strict, get label() {} });\n"},
  });
}

TEST(Rules, RenameARelativeModuleOnlyWhereTheNewFileIs) {
  const Derived project(".js", {"import * as u from './utils';\n", "import * as u from './helpers';\n"});
  project.write("src/helpers.js", "export const a = 1;\n");
  project.write("src/deep/up.js", "import { a } from '../utils.js';\n");
  project.write("src/deep/own.js", "import { b } from './utils';\n");
  EXPECT_THAT(regreen(project, {"migrate", "mod", "src", "--model", "none"}).out,
              HasSubstr("`./helpers`, which is not there"));
  EXPECT_EQ(project.shell("cat src/deep/*"), "import { b } from './utils';\nimport { a } from '../helpers.js';\n");
}

TEST(Rules, KnowAnOwnModuleByTheFileThatItLeadsTo) {
  const Derived project(
      ".ts", {"import { isFn } from '@/util/is';\nisFn();\n", "import { isCall } from '@/util/is';\nisCall();\n"});
  project.write("src/util/is.ts", "\nexport const isFn = () => true;\n");
  project.write("src/util/near.ts", "import { isFn } from './is';\n");
  project.write("src/else/far.ts", "import { isFn } from '../util/is.js';\nimport { isFn as own } from './is';\n");
  const Strings command = {"migrate", "mod", "src", "--model", "none"};
  EXPECT_THAT(regreen(project, command).out, HasSubstr("src/util/is.ts:2: `isFn` is still exported here"));
  EXPECT_EQ(
      project.shell("cat src/util/near.ts src/else/far.ts"),
      "import { isCall } from './is';\nimport { isCall } from '../util/is.js';\nimport { isFn as own } from './is';\n");
  project.write("src/pkg/util/is.ts", "export {};\n");
  EXPECT_THAT(regreen(project, command).err, HasSubstr("may be src/pkg/util/is.ts or src/util/is.ts"));
}

TEST(Rules, GoByTheNumberOfArgumentsAndKeepTheirLines) {
  const std::string top = "import { on } from 'e';\n";
  const Derived project(".js", {top + "on(to, next, done);\n", top + "on(to, { next, done });\n"});
  project.expect_outputs({{top + "on(a, { x }, b);\n", top + "on(a, { next: { x }, done: b });\n"},
                          {top + "on(\n  a,\n  () => {\n    go();\n  },\n  b\n);\n",
                           top + "on(\n  a,\n  {\n    next: () => {\n      go();\n    },\n    done: b,\n  }\n);\n"}});
}

const Pair kWholeOrPart = {"import { log } from 'old';\n", "import { log } from 'new';\n"};

TEST(Rules, ShowAnOpenChoiceAtThePauseAndFollowTheAnswer) {
  const Workshop project(".js", kWholeOrPart.input, kWholeOrPart.output, "");
  const Strings command = {"codemod", "mod", "--model", "none", "--json"};
  ASSERT_EQ(regreen(project, command).status, 4);
  const std::string variations = project.read("mod/input-variations.md");
  EXPECT_THAT(variations, AllOf(HasSubstr("every export of `old` moves to `new`"), HasSubstr("only `log` moves")));
  project.write("mod/input-variations.md", replace_all(variations, "```js", "```js unchanged"));
  ASSERT_EQ(regreen(project, command).outcome(), "accepted");
  project.write("src/a.js", "import { log, warn } from 'old';\n");
  EXPECT_EQ(regreen(project, {"migrate", "mod", "src", "--model", "none"}).status, 0);
  EXPECT_EQ(project.read("src/a.js"), "import { warn } from 'old';\nimport { log } from 'new';\n");
}

TEST(Rules, SayWhatTheyAssumedAndRenameAModuleEverywhere) {
  const Derived project(".js", kWholeOrPart);
  EXPECT_THAT(project.written.out, HasSubstr("it assumes that every export of `old` moves to `new`"));
  project.expect_outputs(
      {{"import 'old/style.css';\nexport * from 'old';\njest.mock('old');\nuse('old', require('older'));\n",
        "import 'new/style.css';\nexport * from 'new';\njest.mock('new');\nuse('old', require('older'));\n"}});
}

TEST(Rules, TreatTheDescriptionsOtherNamesAlike) {
  const Derived project(".js", {"import { Stack as S } from 'ui';\n", "import { Flex as S } from 'ui';\n"},
                        "`Stack` and `HStack` are replaced by `Flex`. `Tile` is now `Card`. Unlike `Tile`, `Row` "
                        "stays. Do not rename `Row` to `Line`.");
  EXPECT_THAT(project.written.out, HasSubstr("`HStack` to `Flex`, `Tile` to `Card`"));
  project.write("src/a.js", "import { HStack, Row, Stack, Tile } from 'ui';\nuse(HStack, Stack, Tile);\n");
  EXPECT_EQ(regreen(project, {"migrate", "mod", "src", "--model", "none"}).status, 0);
  EXPECT_EQ(project.read("src/a.js"), "import { Flex, Row, Card } from 'ui';\nuse(Flex, Flex, Card);\n");
}

TEST(Rules, FollowAnExportThroughThePackagesEntryPoints) {
  const Derived project(".js",
                        {"import Tree, { useTree } from 'lab/Tree';\n", "import { Tree, useTree } from 'x/Tree';\n"});
  project.expect_outputs({{"import { Other, Tree, useTree } from 'lab';\n",
                           "import { Other } from 'lab';\nimport { Tree, useTree } from 'x';\n"},
                          {"import Mine from 'lab/Tree';\n", "import { Tree as Mine } from 'x/Tree';\n"},
                          {"import { Tree } from 'lab/legacy';\n"}});
}

TEST(Rules, LearnFromMorePairs) {
  const Workshop project(".jsx", "<Tag size=\"medium\" />;\n", "<Tag />;\n",
                         "```jsx unchanged\n<Tag size=\"large\" />;\n```\n```jsx\n<Tag color={c} />;\n```\n"
                         "```jsx expected\n<Tag tone={c} />;\n```\n");
  ASSERT_EQ(regreen(project, {"codemod", "mod", "--model", "none", "--json"}).outcome(), "accepted");
  project.write("src/a.jsx", "<Tag size=\"medium\" color=\"red\" />;\n<Tag size=\"small\" />;\n");
  regreen(project, {"migrate", "mod", "src", "--model", "none"});
  EXPECT_EQ(project.read("src/a.jsx"), "<Tag tone=\"red\" />;\n<Tag size=\"small\" />;\n");
}

TEST(Rules, GiveTheirDraftToTheModelWhereItFails) {
  const Workshop project(".js", "users.fetchAll();\n", "users.list();\n", "```js\nconst all = { fetchAll: 1 };\n```\n");
  project.ask({says("I cannot.")}, {"codemod", "mod", "--max-attempts", "1", "--restarts", "0"});
  EXPECT_THAT(requests_sent(project).at(0),
              AllOf(HasSubstr("MEMBER_RENAMES"), HasSubstr("leaves this variation unchanged")));
}

TEST(Rules, SayWhyTheyCannotAndReplaceNoCodemod) {
  const Strings command = {"codemod", "mod", "--yes", "--model", "none", "--json"};
  const Workshop loop(".js", "a();\nwhile (x) go();\n", "a();\nif (x) go();\n", "");
  EXPECT_THAT(regreen(loop, command).out, HasSubstr("no rule covers the change at line 2"));
  const Workshop relative(".js", "Date.now();\n", "import { now } from './clock';\nnow();\n", "");
  EXPECT_THAT(regreen(relative, command).out, HasSubstr("the path to `./clock` depends on where each file is"));
  const Workshop edited;
  edited.write("mod/codemod.ts", transform(""));
  EXPECT_THAT(regreen(edited, command).out, HasSubstr("Delete mod/codemod.ts"));
  EXPECT_EQ(edited.read("mod/codemod.ts"), transform(""));
}

TEST(Rules, TurnOffOnlyTheLintRulesThatTheirCodeBreaks) {
  const Workshop project;
  for (const char* name : {"eslint", "@typescript-eslint"})
    fs::create_directory_symlink(source_folder() / "node_modules" / name, project.root() / "node_modules" / name);
  project.write(
      "eslint.config.js",
      "module.exports = [{ files: ['**/*.ts'], languageOptions: { parser: require('@typescript-eslint/parser') },"
      " rules: { 'no-continue': 2, 'no-eval': 2 } }];\n");
  const Ran ran = regreen(project, {"codemod", "mod", "--model", "none", "--json"});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(project.read("mod/codemod.ts"), ::testing::StartsWith("/* eslint-disable\n  no-continue */\n"));
}

TEST(Leftovers, AreListedWithTheirLines) {
  const Derived project(".ts", kMove);
  EXPECT_THAT(
      project.left_in("let ui\nui = require('ui')\nui.Box()\nspyOn(ui, 'Box')\nmodule.exports = require('ui')\n"),
      ElementsAre(HasSubstr("3: "), HasSubstr("4: "), HasSubstr("5: ")));
  EXPECT_THAT(project.left_in("export * from 'ui'\n"), ElementsAre("1: `Box` of `ui` is still used."));
  EXPECT_THAT(project.left_in("import { Box } from 'ui'\n\njest.mock('ui', () => ({ Box: 1 }))\n"),
              ElementsAre(HasSubstr("3: ")));
  EXPECT_THAT(project.left_in("\nimport('ui').then((ui) => [ui.Box, ui.Row])\n"), ElementsAre(HasSubstr("2: ")));
  EXPECT_THAT(project.left_in("import { Box, Row } from 'ui'\nimport { Box as Own } from './box'\n"), IsEmpty());
}

TEST(Leftovers, IncludeWhatMayReachTheOldApi) {
  const Derived keys(
      ".js", {"import { make } from 'k';\nmake({ hash: 1 });\n", "import { make } from 'k';\nmake({ digest: 1 });\n"});
  EXPECT_THAT(keys.left_in("import { make } from 'k';\nconst options = () => ({ hash: 2 });\nmake(options());\n"),
              ElementsAre("2: This `hash` may be given to `make`."));
  const Derived name(".js", {"import { a } from 'grid';\na();\n", "import { b } from 'grid';\nb();\n"});
  EXPECT_THAT(name.left_in("import { a } from 'grid-pro';\n"), ElementsAre("1: `a` may be that of `grid`."));
}

TEST(Leftovers, AreFoundForACodemodOfAnyAuthor) {
  const Workshop project(".js", kWholeOrPart.input, kWholeOrPart.output, "");
  project.write("mod/codemod.js", "module.exports = ({ source }) => source.replace(/from .old./, \"from 'new'\");\n");
  project.write("src/a.js", "import { log } from 'old';\nconst state = 'old';\nconst lazy = require('old');\n");
  const Ran ran = regreen(project, {"migrate", "mod", "src", "--model", "none", "--json"});
  EXPECT_EQ(ran.status, 1);
  const Json reasons = ran.task().at("reasons");
  ASSERT_EQ(reasons.size(), 1) << ran;
  EXPECT_EQ(reasons[0]["line"], 3);
}

TEST(Variations, AskAboutTheDescriptionAndTheCorpus) {
  const Workshop project("");
  project.write("mod/description.md", "`fetchAll` is now `list`. Look at `fetchOne` and `find` too.\n");
  project.write("corpus/a.ts", "users.fetchAll();\nconst { fetchAll } = users;\n");
  project.ask({says("```ts\ndb.fetchAll(1);\n```")}, {"codemod", "mod", "--corpus", "corpus"});
  const auto names_the_gaps = AllOf(HasSubstr("`fetchOne`, `find`"), HasSubstr("const { fetchAll } = users;"));
  EXPECT_THAT(requests_sent(project).at(0), names_the_gaps);
  EXPECT_THAT(project.read("mod/input-variations.md"), names_the_gaps);
}

}  // namespace
}  // namespace regreen
