#include "cli/program.h"

namespace regreen {
namespace {

// Each mutant costs a start of Vitest, so the code under test is tiny.
const FileTexts kOnJest = {{".gitignore", "node_modules\n"},
                           {"package.json", R"({
  "scripts": { "test": "jest" },
  "devDependencies": { "jest": "29.7.0", "vitest": "3.2.7" }
}
)"},
                           {"later.js", "exports.later = (n, then) => setImmediate(then, n * n);\n"},
                           {"later.test.js", R"(const { later } = require("./later");

test("squares", (done) => {
  later(3, (n) => {
    expect(n).toBe(9);
    done();
  });
});
)"}};

constexpr std::string_view kLaterOnVitest = R"(import { expect, test } from "vitest";
const { later } = require("./later");

test("squares", async () => {
  const n = await new Promise((resolve) => later(3, resolve));
  expect(n).toBe(9);
});
)";

class JestProject : public Sandbox {
 public:
  explicit JestProject(FileTexts more = {}) : Sandbox(merged(std::move(more))) {
    link_node_modules();
    commit();
  }

  Ran run(const std::string& action, const Strings& more) const {
    Strings arguments = {action, "jest-to-vitest", "--json"};
    append(arguments, more);
    if (action == "migrate" && !regreen::has(more, "--model")) append(arguments, {"--model", "none"});
    return regreen(*this, arguments);
  }

 private:
  static FileTexts merged(FileTexts files) {
    files.insert(kOnJest.begin(), kOnJest.end());
    return files;
  }
};

TEST(VitestRecipe, GivesTheInstallCommandBeforeAnyWork) {
  FileTexts files = kOnJest;
  files["yarn.lock"] = "";
  files["jest.config.js"] = "module.exports = { testEnvironment: 'jsdom' };\n";
  const Ran ran = regreen(Sandbox(files), {"migrate", "jest-to-vitest", ".", "--model", "none"});
  EXPECT_NE(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("yarn add -D vitest jsdom"));
}

TEST(VitestRecipe, LandsAPartAndThenTakesJestOut) {
  const JestProject project({
      {"jest.config.js", R"(module.exports = {
  setupFilesAfterEnv: ["./prepare.js"],
  testTimeout: 3000,
  globalTeardown: "./finish.js",
};
)"},
      {"prepare.js", "globalThis.log = jest.fn();\n"},
      {"finish.js", "module.exports = () => {};\n"},
      {"log.test.js",
       "describe(\"log\", () => {\n  test(\"is new\", () => {\n"
       "    expect(log.mock.calls).toMatchSnapshot();\n  });\n});\n"},
      {"__snapshots__/log.test.js.snap",
       "// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`log is new 1`] = `[]`;\n"},
  });
  const Ran part = project.run("migrate", {"log.test.js"});
  ASSERT_EQ(part.outcome(), "accepted") << part;
  EXPECT_THAT(part.task().at("caveats").dump(), HasSubstr("not carried over to Vitest: globalTeardown"));
  EXPECT_THAT(project.read("__snapshots__/log.test.js.snap"), HasSubstr("exports[`log > is new 1`] = `[]`;"));
  EXPECT_THAT(project.read("vitest.config.mjs"), AllOf(HasSubstr("testTimeout: 3000"), HasSubstr("prepare.vitest.js")));
  EXPECT_THAT(project.read("package.json"), HasSubstr("vitest run && jest --passWithNoTests"));
  EXPECT_THAT(project.shell("node_modules/.bin/jest --listTests"),
              AllOf(HasSubstr("later.test"), Not(HasSubstr("log.test"))));
  EXPECT_THAT(project.shell("node_modules/.bin/vitest list --filesOnly"),
              AllOf(HasSubstr("log.test"), Not(HasSubstr("later.test"))));

  const Ran rest = project.run("migrate", {"."});
  ASSERT_EQ(rest.status, 0) << rest;
  EXPECT_THAT(rest.out, HasSubstr("npm uninstall jest"));
  for (const char* gone : {"jest.config.js", "prepare.js", "vitest.split.cjs"}) EXPECT_FALSE(project.has(gone)) << gone;
  EXPECT_THAT(project.shell("NO_COLOR=1 npm test"), AllOf(HasSubstr("2 passed"), Not(HasSubstr("jest"))));

  const Ran verified = project.run("verify", {"."});
  EXPECT_EQ(verified.status, 0) << verified;
}

TEST(VitestRecipe, JobsShareTheSettingsAndLeaveAFailingFileOnJest) {
  const JestProject project({
      {"a.test.js", "test(\"a\", () => {\n  expect(jest.fn()).not.toHaveBeenCalled();\n});\n"},
      {"b.test.js", "test(\"b\", () => {\n  expect(process.env.VITEST).toBeUndefined();\n});\n"},
      {"later.test.js", "test(\"c\", () => {\n  expect([]).toEqual([]);\n});\n"},
      {".prettierrc", R"({"bracketSpacing": false})"},
      {"dist/bundle.js", "html = '</p>'" + std::string(600'000, ';')},  // too large to parse
  });
  const Ran ran = project.run("migrate", {".", "--jobs", "2"});
  const Json report = ran.json();
  EXPECT_EQ(report.at("cases").at("migrated"), 2) << ran;
  EXPECT_EQ(report.at("cases").at("left"), 1);
  EXPECT_THAT(project.read("a.test.js"), HasSubstr("import {vi} from"));
  EXPECT_EQ(report.at("causes").at(0).at("targets"), Json({"b.test.js"}));
  EXPECT_THAT(project.shell("node_modules/.bin/jest --listTests"),
              AllOf(HasSubstr("b.test"), Not(HasSubstr("a.test"))));
}

TEST(VitestRecipe, BuildsOnViteSettingsAndKeepsAliases) {
  const JestProject project({
      {"package.json", R"json({
  "babel": { "plugins": ["@babel/plugin-transform-modules-commonjs"] },
  "jest": {
    "moduleNameMapper": { "\\.css$": "<rootDir>/style.js" },
    "modulePaths": ["<rootDir>/lib"],
    "transformIgnorePatterns": ["/node_modules/(?!icons/)"]
  }
})json"},
      {"vite.config.mjs", "export default () => ({ base: \"/shop/\" });\n"},
      {"style.js", "export default [];\n"},
      {"lib/none.js", "export default [];\n"},
      {"a.test.js",
       "import style from \"./a.css\";\nimport none from \"none\";\n\n"
       "test(\"a\", () => {\n  expect(style).toEqual(none);\n});\n"},
  });
  const Ran ran = project.run("migrate", {"a.test.js"});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(project.read("vitest.config.mjs"), AllOf(HasSubstr("import vite from \"./vite.config.mjs\""),
                                                       HasSubstr("inline: [/^(?!.*(?:\\/node_modules\\/(?!icons")));
}

TEST(VitestRecipe, VerifyRejectsATestThatNoLongerWaits) {
  const JestProject project;
  project.write("later.test.js", replace_all(replace_all(kLaterOnVitest, "await new", "new"), "expect(n).toBe(9)",
                                             "n.then((value) => value === 9 && expect(value).toBe(9))"));
  const Ran ran = project.run("verify", {"."});
  EXPECT_EQ(ran.outcome(), "rejected by parity") << ran;
}

TEST(VitestRecipe, VerifyRejectsAChangedSnapshot) {
  const std::string test = "test(\"a\", () => {\n  expect(1).toMatchSnapshot();\n});\n";
  const std::string snapshots = "// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`a 1`] = `1`;\n";
  const JestProject project({{"a.test.js", test}, {"__snapshots__/a.test.js.snap", snapshots}});
  project.write("a.test.js", "import { expect, test } from \"vitest\";\n" + replace_all(test, "(1)", "(2)"));
  project.write("__snapshots__/a.test.js.snap", replace_all(snapshots, "`1`", "`2`"));
  const Ran ran = project.run("verify", {"."});
  EXPECT_EQ(ran.outcome(), "rejected by snapshots") << ran;
}

TEST(VitestRecipe, AModelEditsOnlyTheTestAndAnExistingConfigLeavesOutJestsFiles) {
  const JestProject project(
      {{"vitest.config.mjs", "export default { test: {} };\n"}, {"other.test.js", "test(\"a\", () => {});\n"}});
  Strings flags = replaying(project, {writes("later.test.js", std::string(kLaterOnVitest))});
  append(flags, {"later.test.js", "--no-rules"});
  const Ran ran = project.run("migrate", flags);
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(ran.out, HasSubstr("vitest.config.mjs gets none of Jest's settings"));
  EXPECT_THAT(project.shell("node_modules/.bin/vitest list --filesOnly"),
              AllOf(HasSubstr("later.test"), Not(HasSubstr("other.test"))));
}

TEST(VitestRecipe, KeepsBabelAndAddsTheExportsThatAMockLacks) {
  const JestProject project({
      {".babelrc", R"({"presets": ["@babel/preset-flow"], "plugins": ["@babel/plugin-transform-modules-commonjs"]})"},
      {"prepare.js", "export const log = jest.fn();\n"},
      {"jest.config.json", R"({"setupFiles": ["./prepare.js"]})"},
      {"a.test.js", R"(import { EOL, sep } from "os";
import { log } from "./prepare";

jest.mock("os", () => ({ sep: "|" }));

test("a", () => {
  const all: mixed = [EOL, sep];
  expect(all).toEqual([undefined, "|"]);
  expect(log).not.toHaveBeenCalled();
});
)"},
  });
  const Ran ran = project.run("migrate", {"a.test.js"});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(project.read("a.test.js"), AllOf(HasSubstr("({ EOL: undefined, sep:"), HasSubstr("./prepare.vitest")));
}

}  // namespace
}  // namespace regreen
