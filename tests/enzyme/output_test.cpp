// What surrounds the migrated cases: the project's own tools, jest-dom's set-up, the removal of Enzyme, and the totals.

#include "enzyme/shop.h"
#include "recipes/enzyme/project_tools.h"

namespace regreen {
namespace {

using ::testing::Contains;
using ::testing::StartsWith;

const std::string kBadge = R"(import React from "react";

export default function Badge({ label }) {
  return <button className="badge">{label}</button>;
}
)";

const std::string kBadgeTest = R"(import React from "react";
import { mount } from "enzyme";
import Badge from "./Badge";

const unchanged = "kept";

it("is a badge", () => {
  const wrapper = mount(<Badge label={unchanged} />);
  expect(wrapper.find("button").hasClass("badge")).toBe(true);
});
)";

const std::string kMigratedBadgeTest = R"(import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Badge from "./Badge";

const unchanged = "kept";

it("is a badge", () => {
  render(<Badge label={unchanged} />);
  expect(screen.getByRole("button")).toHaveClass("badge");
});
)";

const Strings kOnlyTheBadgeTest = {"src/Badge.test.jsx", "--model", "none"};

FileTexts badge_files(FileTexts more = {}) {
  more.insert({{"src/Badge.jsx", kBadge}, {"src/Badge.test.jsx", kBadgeTest}});
  return more;
}

// The example has neither ESLint nor TypeScript, so regreen's own copies join its packages.
void install_tools(const Shop& shop) {
  const fs::path packages = shop.root() / "node_modules";
  fs::remove(packages);
  fs::create_directory(packages);
  for (const auto& entry : fs::directory_iterator(source_folder() / "examples/shop/node_modules"))
    fs::create_symlink(entry.path(), packages / entry.path().filename());
  for (const char* name : {"eslint", "typescript"})
    fs::create_directory_symlink(source_folder() / "node_modules" / name, packages / name);
}

std::string flat_config(const std::string& rules) {
  return R"(module.exports = [{ files: ["src/**/*.jsx"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: )" +
         rules + " }];\n";
}

std::string manifest_with(const std::string& jest_settings) {
  return replace_all(example_file("package.json"), R"("testEnvironment")", jest_settings + R"(, "testEnvironment")");
}

Strings lines_in(const Json& task, const char* field) { return task.at(field).get<Strings>(); }

TEST(ProjectTools, EslintFixesWrittenLinesAndNoOthers) {
  const Shop shop(badge_files({{".prettierrc", R"({ "requirePragma": true })"},
                               {"eslint.config.js", flat_config(R"({ quotes: ["error", "single"] })")}}));
  install_tools(shop);
  const Ran ran = shop.migrate(kOnlyTheBadgeTest);
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_THAT(shop.read("src/Badge.test.jsx"),
              AllOf(HasSubstr("from '@testing-library/react'"), HasSubstr("toHaveClass('badge')"),
                    HasSubstr(R"(const unchanged = "kept";)"), HasSubstr(R"(import React from "react";)")));
  EXPECT_THAT(lines_in(ran.task(), "evidence"), Contains("ESLint reports no new error"));
}

TEST(ProjectTools, ANewEslintErrorIsFoundOnItsLineUnlessTheCheckIsOff) {
  const std::string settings = R"({ "root": true, "parserOptions": { "ecmaVersion": 2020, "sourceType": "module",
    "ecmaFeatures": { "jsx": true } }, "rules": { "no-restricted-syntax": ["error", "Identifier[name='unchanged']"] } })";
  const Shop shop(badge_files({{".eslintrc.json", settings}}));
  install_tools(shop);
  const std::string with_error = replace_all(kMigratedBadgeTest, "\n});", "\n  void unchanged;\n});");
  shop.write("src/Badge.test.jsx", with_error);
  const Ran ran = shop.verify("src/Badge.test.jsx");
  ASSERT_EQ(ran.outcome(), "rejected by eslint") << ran;
  EXPECT_THAT(reasons_of(ran.task()), ElementsAre(HasSubstr("no-restricted-syntax")));
  EXPECT_EQ(ran.task()["reasons"][0]["path"], "src/Badge.test.jsx");

  shop.write("src/Badge.test.jsx",
             replace_all(with_error, "void unchanged;", "void unchanged; // eslint-disable-line"));
  EXPECT_EQ(shop.verify("src/Badge.test.jsx").outcome(), "rejected by suppression");

  // Only the levels of the project's tools apply to this recipe, so parity is still shown.
  shop.write("../config/regreen/regreen.toml", "[checks]\neslint = \"off\"\nparity = \"off\"\n");
  const Ran unchecked = shop.verify("src/Badge.test.jsx");
  EXPECT_EQ(unchecked.outcome(), "accepted") << unchecked;
  EXPECT_THAT(lines_in(unchecked.task(), "evidence"), Not(Contains(HasSubstr("ESLint"))));
  EXPECT_GT(unchecked.task()["figures"]["faults_caught"], 0);
}

TEST(ProjectTools, TestingLibrarysOwnLintRulesAreMetOrNamedAsTheCause) {
  const std::string plugin = (source_folder() / "node_modules/eslint-plugin-testing-library").string();
  const std::string rules = fmt::format(
      R"({{ "tl/render-result-naming-convention": "error", "tl/no-container": "error" }}, plugins: {{ tl: require("{}") }})",
      plugin);
  const Shop shop({{"eslint.config.js", flat_config(rules)},
                   {"src/Note.jsx", R"(import React from "react";
export default class Note extends React.Component {
  state = { isRead: false };
  render = () => <div><i className={this.props.tone} /></div>;
}
)"},
                   {"src/Note.test.jsx", R"(import React from "react";
import { mount } from "enzyme";
import Note from "./Note";

const mountNote = () => mount(<Note tone="calm" />);

it("starts unread", () => {
  const tree = mountNote();
  expect(tree.state("isRead")).toBe(false);
});

it("has a tone", () => {
  expect(mount(<Note tone="calm" />).find("i").hasClass("calm")).toBe(true);
});
)"}});
  install_tools(shop);
  const Ran ran = shop.migrate({"src/Note.test.jsx", "--model", "none"});
  EXPECT_THAT(shop.read("src/Note.test.jsx"), HasSubstr("expect(view.instance().state.isRead)")) << ran;
  EXPECT_EQ(ran.json()["cases"]["causes"][0]["cause"], "a rule of the project's ESLint forbids the rewritten test");
}

TEST(ProjectTools, AnItemIsDestructuredWhereEslintPrefersThat) {
  const Shop shop({{"eslint.config.js", flat_config(R"({ "prefer-destructuring": "error" })")},
                   {"src/Pair.test.jsx", R"(import React from "react";
import { mount } from "enzyme";

const Pair = () => <p><i className="a" /><i className="b" /></p>;

it("marks the second", () => {
  const second = mount(<Pair />).find("i").at(1);
  expect(second.hasClass("b")).toBe(true);
});
)"}});
  install_tools(shop);
  const Ran ran = shop.migrate({"src/Pair.test.jsx", "--model", "none"});
  EXPECT_THAT(shop.read("src/Pair.test.jsx"), HasSubstr("const [, second] = ")) << ran;
}

TEST(ProjectTools, AnEslintThatCannotRunIsACaveatAndNoEvidence) {
  const Shop shop(badge_files({{"eslint.config.js", "require('no-such-plugin');\n"}}));
  install_tools(shop);
  const Ran ran = shop.migrate(kOnlyTheBadgeTest);
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_THAT(lines_in(ran.task(), "caveats"),
              Contains(AllOf(StartsWith("ESLint did not check"), HasSubstr("no-such-plugin"))));
  EXPECT_THAT(lines_in(ran.task(), "evidence"), Not(Contains(HasSubstr("ESLint"))));
}

TEST(ProjectTools, ANewTypeErrorIsFoundWhereATsconfigCoversTheFile) {
  const std::string old_error = "export const count: number = \"none\";\n";
  const std::string settings = R"({ "compilerOptions": { "jsx": "react", "esModuleInterop": true, "skipLibCheck": true,
    "target": "es2017", "moduleResolution": "node", "types": ["jest"] }, "include": ["src"] })";
  const Shop shop(
      {{"src/Badge.jsx", kBadge}, {"src/Badge.test.tsx", kBadgeTest + old_error}, {"tsconfig.json", settings}});
  install_tools(shop);
  shop.write("src/Badge.test.tsx",
             replace_all(kMigratedBadgeTest, "\n});", "\n  screen.missing?.();\n});") + old_error);
  const Ran ran = shop.verify("src/Badge.test.tsx");
  ASSERT_EQ(ran.outcome(), "rejected by tsc") << ran;
  EXPECT_THAT(reasons_of(ran.task()), ElementsAre(HasSubstr("TS2339")));
  EXPECT_EQ(ran.task()["reasons"][0]["line"], 11);

  shop.write("tsconfig.json", replace_all(settings, R"(["src"])", R"(["types"])"));
  const Ran uncovered = shop.verify("src/Badge.test.tsx");
  EXPECT_EQ(uncovered.outcome(), "accepted") << uncovered;
  EXPECT_THAT(lines_in(uncovered.task(), "evidence"), Not(Contains(HasSubstr("tsc"))));
}

TEST(ProjectTools, LaterMajorVersionsOfTypeScriptCheckTypesToo) {
  const std::string settings = R"({ "compilerOptions": { "jsx": "react", "skipLibCheck": true, "strict": false,
    "composite": true, "module": "preserve", "types": ["jest"] }, "include": ["src"] })";
  const Shop shop({{"src/Badge.jsx", kBadge},
                   {"src/Badge.test.tsx", kBadgeTest},
                   {"tsconfig.json", R"({ "files": [], "references": [{ "path": "./tsconfig.app.json" }] })"},
                   {"tsconfig.app.json", settings}});
  install_tools(shop);
  for (const char* version : {"typescript-6", "typescript-7"}) {
    fs::remove(shop.root() / "node_modules/typescript");
    fs::create_directory_symlink(source_folder() / "tests/codemod/tools/node_modules" / version,
                                 shop.root() / "node_modules/typescript");
    shop.write("src/Badge.test.tsx", replace_all(kMigratedBadgeTest, "\n});", "\n  screen.missing?.();\n});"));
    const Ran ran = shop.verify("src/Badge.test.tsx");
    ASSERT_EQ(ran.outcome(), "rejected by tsc") << version << ran;
    EXPECT_THAT(reasons_of(ran.task()), ElementsAre(HasSubstr("TS2339")));
    EXPECT_EQ(ran.task()["reasons"][0]["line"], 11);
  }
}

TEST(ProjectTools, ANewHelperModuleNamesTheRulesThatItStillFails) {
  const std::string rules = R"({ "prefer-const": "error", "no-undefined": "error", "no-void": "error" })";
  const Shop shop(badge_files({{"eslint.config.js", flat_config(rules)}}));
  install_tools(shop);
  const auto workspace = must(Workspace::open(must(Project::find(shop.root())), {}));
  const Task task;
  const Criteria criteria;
  BaselineCache baselines;
  TaskContext context(task, criteria, *workspace, baselines, [](const Event&) { return Result<>(); });
  enzyme::WarmJest jest(*workspace, "node_modules/.bin/jest", std::nullopt);
  const std::string helper = must(
      enzyme::ProjectTools(context, jest)
          .format_new_helper("src/helpers.jsx", "export let   same = (value) => value ?? (undefined || void 0)\n"));
  EXPECT_EQ(
      helper,
      "/* eslint-disable no-undefined, no-void */\nexport const same = (value) => value ?? (undefined || void 0);\n");
  must(workspace->release());

  shop.write("src/helpers.jsx", helper);
  shop.write("src/Badge.test.jsx", "import { same } from \"./helpers\";\n" +
                                       replace_all(kMigratedBadgeTest, "{unchanged}", "{same(unchanged)}"));
  const Ran ran = shop.verify("src/Badge.test.jsx");
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
}

TEST(JestDom, IsImportedOnceInTheSetUpFileAndNoTaskIsJudgedTwice) {
  const Shop shop(badge_files({{"src/Other.test.jsx", kBadgeTest},
                               {"package.json", manifest_with(R"("setupFilesAfterEnv": ["./src/prepare.js"])")},
                               {"src/prepare.js", "import \"react\";\n\nglobal.ready = true;\n"}}));
  const Ran ran = shop.migrate({"src/Badge.test.jsx", "src/Other.test.jsx", "--model", "none"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(shop.read("src/prepare.js"),
            "import \"react\";\nimport \"@testing-library/jest-dom\";\n\nglobal.ready = true;\n");
  EXPECT_THAT(shop.read("src/Other.test.jsx"), AllOf(HasSubstr("toHaveClass"), Not(HasSubstr("jest-dom"))));
  EXPECT_THAT(
      ran.err,
      AllOf(StartsWith("Found 2 cases on Enzyme in 2 files: 0 with shallow, 2 with mount. Installed: react 16.14"),
            HasSubstr("`regreen migrate enzyme-to-rtl .` removes it")));
  EXPECT_EQ(ran.err.find("Other.test.jsx: before"), ran.err.rfind("Other.test.jsx: before"));
  EXPECT_EQ(ran.json()["cases"]["migrated"], 2);
  EXPECT_EQ(shop.verify("src/Badge.test.jsx").outcome(), "rejected by scope");  // the other test is not named
  EXPECT_EQ(shop.verify("src").status, 0);

  shop.write("src/prepare.js", shop.read("src/prepare.js") + "global.it = () => {};\n");
  EXPECT_EQ(shop.verify("src").status, 1);
}

TEST(JestDom, StaysInTheTestFileIfItWouldReplaceAMatcher) {
  const std::string setup = "expect.extend({ toBeEmpty: (list) => ({ pass: list.length === 0 }) });\n";
  const Shop shop(badge_files(
      {{"package.json", manifest_with(R"("setupFilesAfterEnv": ["./src/prepare.js"])")}, {"src/prepare.js", setup}}));
  const Ran ran = shop.migrate(kOnlyTheBadgeTest);
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(shop.read("src/prepare.js"), setup);
  EXPECT_THAT(shop.read("src/Badge.test.jsx"), HasSubstr("jest-dom"));
}

TEST(JestDom, GoesIntoATypedSetUpFileThatDeclaresItsTypes) {
  const std::string settings = R"({ "compilerOptions": { "jsx": "react", "esModuleInterop": true, "skipLibCheck": true,
    "target": "es2017", "moduleResolution": "node", "types": ["jest"] } })";
  const Shop shop({{"src/Badge.jsx", kBadge}, {"src/Badge.test.tsx", kBadgeTest}, {"tsconfig.json", settings}});
  install_tools(shop);
  const Ran ran = shop.migrate({"src", "--model", "none", "--dry-run"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_THAT(ran.task()["diff"].get<std::string>(), HasSubstr("+++ b/setupTests.ts\n"));
  EXPECT_THAT(lines_in(ran.task(), "evidence"), Contains("tsc reports no new error"));
  EXPECT_EQ(ran.json()["tasks"].size(), 1);  // nothing has landed, so Enzyme stays
}

TEST(Removal, FollowsTheLastCaseAndIsUndoneWithIt) {
  const Shop shop(badge_files());
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.status, 0) << ran;
  const Json removal = ran.json()["tasks"].at(1);
  EXPECT_EQ(removal["target"], "removal of Enzyme");
  EXPECT_THAT(lines_in(removal, "evidence"), Contains(HasSubstr("the whole suite passes")));
  EXPECT_THAT(lines_in(removal, "caveats"), ElementsAre(StartsWith("run `npm install`")));
  EXPECT_FALSE(shop.has("jest.setup.js"));
  EXPECT_EQ(shop.read("setupTests.js"), "require(\"@testing-library/jest-dom\");\n");
  const Json package = Json::parse(shop.read("package.json"));
  EXPECT_EQ(package["jest"],
            Json::parse(R"({"testEnvironment": "jsdom", "setupFilesAfterEnv": ["<rootDir>/setupTests.js"]})"));
  EXPECT_THAT(to_text(package["devDependencies"]), AllOf(HasSubstr("jest"), Not(HasSubstr("enzyme"))));
  EXPECT_TRUE(shop.passes());
  EXPECT_EQ(regreen(shop, {"show", "--json"}).json()["tasks"].size(), 2);

  const Ran verified = shop.verify("src");
  EXPECT_EQ(verified.outcome(), "accepted") << verified;
  EXPECT_THAT(lines_in(verified.task(), "evidence"), Contains(HasSubstr("the whole suite passes")));
  const std::string manifest = shop.read("package.json");
  shop.write("package.json", replace_all(manifest, R"("testEnvironment")", R"("bail": 1, "testEnvironment")"));
  EXPECT_EQ(shop.verify("src").outcome(), "rejected by scope");
  shop.write("package.json", manifest);

  EXPECT_EQ(regreen(shop, {"undo"}).status, 0);
  EXPECT_EQ(shop.shell("git status --porcelain"), "");
}

TEST(Removal, WaitsForEveryFileAndIsRefusedIfATestThenFails) {
  const Shop shop(badge_files(
      {{"src/Badge.test.jsx", kMigratedBadgeTest}, {"src/helpers.js", "export { mount } from \"enzyme\";\n"}}));
  const Ran blocked = shop.migrate();
  EXPECT_EQ(blocked.json()["tasks"], Json::array());
  EXPECT_THAT(blocked.err, HasSubstr("still use it: src/helpers.js"));

  fs::remove(shop.root() / "src/helpers.js");
  shop.write(
      "src/adapter.test.js",
      "it(\"has an adapter\", () => void require([\"enzyme\"][0]).mount(require(\"react\").createElement(\"p\")));\n");
  const Ran refused = shop.migrate();
  EXPECT_EQ(refused.outcome(), "rejected by ledger") << refused;
  EXPECT_TRUE(shop.has("jest.setup.js"));

  fs::remove(shop.root() / "src/adapter.test.js");
  const Ran resumed = regreen(shop, {"resume", "--retry", "--json"});
  EXPECT_EQ(resumed.outcome(), "accepted") << resumed;
  EXPECT_FALSE(shop.has("jest.setup.js"));
}

TEST(Survey, NamesThePackageThatTestingLibraryLacks) {
  const Sandbox sandbox(
      badge_files({{"node_modules/react/package.json", R"({"version": "18.2.0"})"},
                   {"node_modules/@testing-library/react/package.json", R"({"version": "16.0.1"})"},
                   {"node_modules/@testing-library/jest-dom/package.json", R"({"version": "6.4.0"})"}}));
  const Ran ran = regreen(sandbox, {"migrate", "enzyme-to-rtl", "src", "--model", "none"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("npm install --save-dev @testing-library/dom@10\n"), HasSubstr("Found 1 case")));
}

}  // namespace
}  // namespace regreen
