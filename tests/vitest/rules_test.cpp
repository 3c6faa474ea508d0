#include "recipes/vitest/rules/rules.h"

#include "base/assets.h"
#include "base/json.h"
#include "support/sandbox.h"

namespace regreen::vitest {
namespace {

JestSettings settings_reading(FileTexts files) {
  JestSettings settings;
  settings.read = [all = std::move(files)](const std::string& path) {
    const auto found = all.find(path);
    return found != all.end() ? std::optional(found->second) : std::nullopt;
  };
  return settings;
}

Strings causes_of(const std::vector<Obstacle>& obstacles) {
  Strings causes;
  for (const auto& obstacle : obstacles) causes.push_back(obstacle.cause);
  return causes;
}

std::string rewritten_text(const std::string& text, const std::string& path = "a.test.js",
                           const JestSettings& settings = {}) {
  const Rewritten result = rewrite_file(path, text, settings);
  EXPECT_THAT(causes_of(result.obstacles), IsEmpty()) << text;
  EXPECT_THAT(causes_of(jest_uses_in(path, result.text, settings)), IsEmpty()) << result.text;
  return result.text;
}

Strings obstacles_to(const std::string& text, const JestSettings& settings = {}) {
  return causes_of(rewrite_file("a.test.js", text, settings).obstacles);
}

// The title of each test in rule_cases/ starts with what must happen to it.
std::vector<Json> expect_outcomes(const Sandbox& project, const std::string& runner) {
  project.shell(fmt::format("CI=1 NO_COLOR=1 node_modules/.bin/{} || true", runner));
  const Json report = Json::parse(project.read("report.json"));
  fs::remove(project.root() / "report.json");
  std::vector<Json> tests;
  for (const auto& file : report["testResults"]) {
    EXPECT_FALSE(file["assertionResults"].empty()) << runner << ": " << file;
    for (const auto& test : file["assertionResults"]) {
      const std::string status = test["status"];
      const char* outcome = status == "passed" ? "passes" : status == "failed" ? "fails" : "skips";
      EXPECT_THAT(test["title"].get<std::string>(), testing::StartsWith(outcome)) << runner << ": " << test;
      tests.push_back(test);
    }
  }
  return tests;
}

TEST(VitestRules, LoadAnActualModuleOnceIfAResetReloadsNothingElse) {
  const std::string text = R"(jest.mock("core");
beforeEach(() => { jest.resetModules(); });
const read = (name) => jest.requireActual("core").read(name);
)";
  EXPECT_THAT(rewritten_text(text), HasSubstr("(name) => actualCore.read(name)"));
  EXPECT_THAT(obstacles_to(text + "test('a', () => import('./user'));"),
              ElementsAre("jest.requireActual in a synchronous function"));
}

TEST(VitestRules, EachTestPassesOrFailsAsUnderJest) {
  const fs::path cases = source_folder() / "tests/vitest/rule_cases";
  FileTexts files;
  for (const auto& entry : fs::recursive_directory_iterator(cases))
    if (entry.is_regular_file()) files[entry.path().lexically_relative(cases).string()] = must(read_file(entry.path()));
  const Sandbox project(files);
  project.link_node_modules();
  project.write("package.json", R"({"jest": {"cacheDirectory": "<rootDir>/cache"}, "babel": {
    "presets": ["@babel/preset-typescript"], "plugins": ["@babel/plugin-transform-modules-commonjs"]}})");
  const auto under_jest = expect_outcomes(project, "jest --ci --runInBand --json --outputFile=report.json");

  std::map<std::string, std::string> names;
  for (const auto& test : under_jest) {
    Strings titles = test["ancestorTitles"];
    titles.push_back(test["title"]);
    names[join(titles, " ")] = join(titles, " > ");
  }
  JestSettings settings = settings_reading(files);
  settings.root_mocks = {"js-yaml"};
  for (const auto& [path, text] : files)
    project.write(path,
                  path.ends_with(".snap") ? rewrite_snapshots(text, names) : rewritten_text(text, path, settings));
  // This one fails only from Jest 30 on.
  project.write("newer.test.js", "it('fails: not.toContain on a number', () => expect(1).not.toContain(2));");
  project.write("strict.mjs", asset(kStrictMatchersAsset));
  project.write("vitest.config.mjs",
                R"(export default {cacheDir: "cache", test: {globals: true, setupFiles: ["strict.mjs"]}};)");
  const auto under_vitest = expect_outcomes(project, "vitest run --reporter=json --outputFile=report.json");
  EXPECT_EQ(under_vitest.size(), under_jest.size() + 1);
  EXPECT_GT(under_jest.size(), 40U);
}

TEST(VitestRules, AMockThatTheCodeRequiresIsAnObstacle) {
  const std::string test = "import { run } from './app';\njest.mock('./lib/mail');\n";
  FileTexts files = {{"app.js", "export * from './lib';"},
                     {"lib/index.js", "const mail = require('./mail.js');"},
                     {"lib/mail.js", "exports.send = () => {};"}};
  const auto obstacles = rewrite_file("a.test.js", test, settings_reading(files)).obstacles;
  ASSERT_THAT(causes_of(obstacles), ElementsAre("a mocked module is loaded with require()"));
  EXPECT_EQ(obstacles[0].line, 2);
  EXPECT_THAT(obstacles[0].message, HasSubstr("lib/index.js loads './lib/mail'"));
  EXPECT_THAT(jest_uses_in("a.test.js", replace_all(test, "jest", "vi"), settings_reading(files)), Not(IsEmpty()));

  files["lib/index.js"] = "// require('./mail')\nimport mail from './mail';";
  EXPECT_THAT(obstacles_to(test, settings_reading(files)), IsEmpty());
  EXPECT_THAT(obstacles_to("const app = require('./unread');\njest.mock('fs');"),
              ElementsAre("a mocked module is loaded with require()"));
}

TEST(VitestRules, NamesWhatItCannotRewrite) {
  const std::map<std::string, std::string> causes = {
      {"jest.isolateModules(load);", "jest.isolateModules"},
      {"jest.advanceTimersToNextTimer(2);", "jest.advanceTimersToNextTimer"},
      {"jest.useFakeTimers({ doNotFake: ['Date'] });", "the doNotFake option"},
      {"jest.useFakeTimers({ doNotFake: names });", "the doNotFake option"},
      {"jest.resetModules();\nconst load = (name) => require(name);", "require() of a computed name"},
      {"jest.mock('a');\nit('a', () => { jest.resetModules(); expect(require('a').b).toBeCalled(); });",
       "a mock that outlives resetModules"},
      {"jest.mock('a').mock('b');", "chained jest.mock"},
      {"use(jest);", "the jest object as a value"},
      {"const load = (name) => jest.requireActual(name);", "jest.requireActual in a synchronous function"},
      {"jest.doMock('a');\nconst load = () => require('a');", "a mocked module is loaded with require()"},
      {"it('a', function () { this.a = 1; });", "`this` in a test"},
      {"jasmine.createSpy();", "Jasmine's API"},
      {"const vi = 'Vietnamese';\njest.fn();", "a name that Vitest needs"},
      {"/** @jest-environment ./own.js */", "a custom environment"}};
  for (const auto& [text, cause] : causes) EXPECT_THAT(obstacles_to(text), ElementsAre(cause)) << text;
}

TEST(VitestRules, FindsWhatARenamingLeavesWeaker) {
  const std::map<std::string, std::string> causes = {
      {"it('a', (done) => { setTimeout(done); });", "a done callback"},
      {"vi.fn(() => 1).mockReset();", "a reset that keeps the implementation"},
      {"vi.mock('a');\nconst a = require('a');", "a mocked module is loaded with require()"},
      {"jest.fn();", "the jest object"},
      {"xit('a', () => {});", "a global of Jest's"}};
  for (const auto& [text, cause] : causes)
    EXPECT_THAT(causes_of(jest_uses_in("a.test.js", text)), ElementsAre(cause)) << text;
}

TEST(VitestRules, LeavesOtherCodeAlone) {
  for (const std::string text :
       {"const jest = make();\njest.fn();\n", "function f(fit, fail) { fit(); fail(); }\n",
        "// jest.fn()\na.jest.fn();", "it('a', (context) => context.skip());", "it.each(rows)('a', (a, b) => {});",
        "beforeEach(() => { a(); });", "const a = require('./a');", "", "const a = vi.fn();\na.mockReset();"})
    EXPECT_EQ(rewritten_text(text), text);
}

TEST(VitestRules, ImportsViInTheStyleOfTheFile) {
  EXPECT_EQ(rewritten_text("/** @jest-environment jsdom */\r\nimport a from \"a\"\r\njest.fn()\r\n"),
            "/** @vitest-environment jsdom */\r\nimport { vi } from \"vitest\"\r\nimport a from \"a\"\r\nvi.fn()\r\n");
  EXPECT_EQ(rewritten_text("import { jest, xit, test as t } from '@jest/globals';\nxit('a', jest.fn());\n"),
            "import { test as t, it, vi } from 'vitest';\nit.skip('a', vi.fn());\n");
  EXPECT_EQ(rewritten_text("const a = require('a');\njest.fn();\n"), "const a = require('a');\nvi.fn();\n");
}

TEST(VitestRules, RewritesTypes) {
  EXPECT_EQ(rewritten_text("import { Mocked } from './a';\n"
                           "let a: jest.SpyInstance<void, [string]>, b: jest.Mocked<A>;\n"
                           "(c as jest.Mock).mockClear(jest.fn<number>());\n",
                           "a.test.ts"),
            "import { vi } from 'vitest';\n"
            "import type { Mock, MockInstance, Mocked as VitestMocked } from 'vitest';\n"
            "import { Mocked } from './a';\n"
            "let a: MockInstance<(...args: [string]) => void>, b: VitestMocked<A>;\n"
            "(c as Mock).mockClear(vi.fn<(...args: any[]) => number>());\n");
}

TEST(VitestRules, RewritesMocks) {
  EXPECT_EQ(rewritten_text("it('a', () => { jest.mock('a'); const { b } = require('a'); });"),
            "it('a', async () => { vi.doMock('a'); const { b } = await import('a'); });");
  EXPECT_EQ(rewritten_text("global.Observer = jest.fn(a => ({ a }));"),
            "global.Observer = vi.fn(function (a) { return ({ a }); });");
  EXPECT_EQ(
      rewritten_text("const id = 1;\nconst mockA = { id };\njest.mock('a', () => ({ a: mockA }), { virtual: true });"),
      "const id = vi.hoisted(() => 1);\nconst mockA = vi.hoisted(() => ({ id }));\n"
      "vi.mock('a', () => ({ a: mockA }));");
  EXPECT_EQ(rewritten_text("jest.fn(a);", "a.test.js", {.resets_mocks = true}), "vi.fn().mockImplementation(a);");
  EXPECT_THAT(rewritten_text("import '@testing-library/react';\njest.useFakeTimers('modern');\n"),
              AllOf(HasSubstr("{ jest: { advanceTimersByTime: vi."), HasSubstr("vi.useFakeTimers();")));
}

TEST(VitestRules, TakesAnAliasForAModuleOfTheProject) {
  EXPECT_EQ(rewritten_text("const a = require('@/a');"), "const a = await import('@/a');");
  EXPECT_THAT(rewritten_text("import '@/app';\njest.mock('a', () => ({ b: 1 }));"), HasSubstr("default: mocked"));
}

TEST(VitestRules, SeesARequiredMockBehindAnAlias) {
  JestSettings settings = settings_reading({{"lib/app.js", "const mail = require('shop/mail');"}, {"lib/mail.js", ""}});
  const std::string test = "import 'shop/app';\njest.mock('./lib/mail');\n";
  EXPECT_THAT(obstacles_to(test, settings), IsEmpty());
  settings.aliases.push_back({Regex("^shop/(.*)$"), "lib/\\1"});
  EXPECT_THAT(obstacles_to(test, settings), ElementsAre("a mocked module is loaded with require()"));
}

TEST(VitestRules, AddsMissingExportsInTheLayoutOfTheFactory) {
  const JestSettings settings{.missing_exports = {{"a", {"b", "c"}}, {"d", {"default"}}, {"e", {"f"}}}};
  EXPECT_EQ(rewritten_text("jest.mock('a', () => ({\r\n\tz: 1,\r\n}));", "a.test.js", settings),
            "vi.mock('a', () => ({\r\n\tb: undefined,\r\n\tc: undefined,\r\n\tz: 1,\r\n}));");
  EXPECT_THAT(rewritten_text("jest.mock('d', () => ({ z: 1 }));", "a.test.js", settings),
              AllOf(HasSubstr("default: mocked"), Not(HasSubstr("undefined"))));
  EXPECT_EQ(rewritten_text("jest.mock('e', () => ({}));", "a.test.js", settings),
            "vi.mock('e', () => ({f: undefined, }));");
}

TEST(VitestRules, ImportsWhatTheSettingsDoNotMakeGlobal) {
  EXPECT_EQ(rewritten_text("it('a', () => { expect(b.test).toBe(1); });\n", "a.test.js",
                           {.has_globals = false, .imports_globals = true}),
            "import { expect, it } from 'vitest';\n\nit('a', () => { expect(b.test).toBe(1); });\n");
}

TEST(VitestRules, DoesNotHoistJsxAboveTheImports) {
  EXPECT_THAT(rewritten_text("const mockA = <a />;\njest.mock('a', () => ({ a: () => mockA }));"),
              Not(HasSubstr("hoisted")));
}

TEST(VitestRules, KeepsTheOptionsOfModernTimers) {
  EXPECT_EQ(rewritten_text("jest.useFakeTimers({ legacyFakeTimers: false, now: 5 });"),
            "vi.useFakeTimers({  now: 5 });");
}

TEST(VitestRules, KeepsTheContentOfSnapshots) {
  EXPECT_EQ(rewrite_snapshots("exports[`a b: c 1`] = `\nexports[\\`a b 1\\`]\n`;\nexports[`other 1`] = `1`;\n",
                              {{"a b", "a > b"}}),
            "exports[`a > b > c 1`] = `\nexports[\\`a b 1\\`]\n`;\nexports[`other 1`] = `1`;\n");
}

}  // namespace
}  // namespace regreen::vitest
