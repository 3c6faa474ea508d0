// Parity where Jest crashes, components change, or a case gives no result.

#include "enzyme/shop.h"
#include "workspace/workspace.h"

namespace regreen {
namespace {

const std::string kButtonTest = "src/button.test.jsx";
const std::string kCrash = "process.kill(process.pid, 'SIGKILL');";
const std::string kOldAssertion = "expect(button.prop('disabled')).toBe(true);";

std::string with_enzyme(const std::string& rest, const std::string& it = "it") {
  return "import React from 'react';\nimport { mount } from 'enzyme';\nimport Cart from './Cart';\n" + it +
         "('is disabled', () => {\n  const button = mount(<Cart items={[]} />).find('.checkout');\n  " + rest +
         "\n});\n";
}

std::string with_testing_library(const std::string& rest, const std::string& query = "getByText('Check out')",
                                 const std::string& it = "it") {
  return "import React from 'react';\nimport { render, screen } from '@testing-library/react';\n"
         "import '@testing-library/jest-dom';\nimport Cart from './Cart';\n" +
         it + "('is disabled', () => {\n  render(<Cart items={[]} />);\n  const button = screen." + query + ";\n  " +
         rest + "\n});\n";
}

TEST(Parity, ACrashOfJestIsNotATestThatCaughtNothing) {
  const Shop shop(FileTexts{{kButtonTest, with_enzyme("if (!button.prop('disabled')) " + kCrash + kOldAssertion)}});
  shop.write(kButtonTest, with_testing_library("expect(button).toBeInTheDocument();"));
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_THAT(reasons_of(ran.task()), ::testing::Contains(HasSubstr("Jest crashed or timed out"))) << ran;
}

TEST(Parity, ACrashOfJestDoesNotTakeALossBack) {
  // The old test crashes only once the new one has let a fault through.
  const Shop shop(FileTexts{
      {kButtonTest, with_enzyme("if (require('fs').existsSync(process.env.MARK)) " + kCrash + kOldAssertion)}});
  shop.write(kButtonTest,
             with_testing_library("if (!button.disabled) require('fs').writeFileSync(process.env.MARK, '');\n"
                                  "  expect(button).toBeInTheDocument();"));
  const fs::path outside = shop.root().parent_path() / "outside";
  must(make_folders(outside));
  const Ran ran = regreen(shop, {"verify", "enzyme-to-rtl", kButtonTest, "--json", "--expose", outside},
                          {{"MARK", outside / "mark"}});
  EXPECT_TRUE(is_file(outside / "mark"));
  EXPECT_THAT(reasons_of(ran.task()), ElementsAre(HasSubstr("no longer kills"))) << ran;
}

TEST(Parity, AMutantThatThrowsInTheBodyOfAGroupIsKilled) {
  const std::string head = "import React from 'react';\nimport Cart from './Cart';\n";
  const Shop shop(FileTexts{{kButtonTest, head + R"(import { shallow } from 'enzyme';
describe('Cart', () => {
  const title = shallow(<Cart items={[]} />).find('h2').text();
  it('has a title', () => expect(title).toBe('Your cart'));
});
)"}});
  shop.write(kButtonTest, head + R"(import { render, screen } from '@testing-library/react';
describe('Cart', () => {
  it('has a title', () => {
    render(<Cart items={[]} />);
    expect(screen.getByText('Your cart')).toBeTruthy();
  });
});
)");
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_THAT(ran.task()["reasons"].dump(), HasSubstr("tag: 'u' in place of 'h2'")) << ran;
}

TEST(Parity, StatementsThatSetUpAGlobalKeepTheirOrder) {
  const std::string set_up = R"(const session = {};
global.Session = () => session;
global.Session.isOpen = true;
Object.defineProperty(global, 'store', { value: session, configurable: true });
global.store.size = 0;
)";
  const Shop shop(FileTexts{{kButtonTest, with_enzyme(kOldAssertion) + set_up}});
  shop.write(kButtonTest, with_testing_library("expect(button).toBeDisabled();") + set_up);
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
}

TEST(Parity, WhatAFileSetsUpAsItIsDeclaredMakesNoTestCountAsFailingBefore) {
  const std::string head = "import { hook, holder, list } from './state';\nconst own = {};\n";
  for (const auto& [set_up, read] : std::map<std::string, std::string>{{"hook.mockReturnValue(own);", "hook()"},
                                                                       {"holder.value = own;", "holder.value"},
                                                                       {"list.unshift(own);", "list[0]"}}) {
    const std::string start = fmt::format("{}{}\n", head, set_up), check = fmt::format("expect({}).toBe(own);", read);
    const std::string old = with_enzyme(check + kOldAssertion),
                      weaker = with_testing_library(check + "expect(button).toBeInTheDocument();");
    const Shop shop(
        {{"src/state.js", "export const hook = jest.fn(), holder = {}, list = [];\n"}, {kButtonTest, start + old}});
    shop.write(kButtonTest, start + weaker);
    const Ran ran = shop.verify(kButtonTest);
    EXPECT_EQ(ran.outcome(), "rejected by parity") << set_up << ran;
  }
}

TEST(Parity, ACaseThatCannotRunTwiceIsNamedInACaveat) {
  const std::string once = "expect(global.hasRun).toBeUndefined(); global.hasRun = true;";
  const Shop shop(FileTexts{{kButtonTest, with_enzyme(once + kOldAssertion)}});
  shop.write(kButtonTest, with_testing_library(once + "expect(button).toBeDisabled();"));
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_THAT(ran.task()["caveats"].dump(), HasSubstr("compared on only a few mutants")) << ran;
}

TEST(Parity, ACountOfChildrenMustStillCountText) {
  const std::string head = "import React from 'react';\nimport Pair from './Pair';\n";
  const Shop shop({{"src/Pair.jsx", "import React from 'react';\nexport default () => <p><i /><b /></p>;\n"},
                   {kButtonTest, head + R"(import { shallow } from 'enzyme';
it('has two parts', () => { expect(shallow(<Pair />).find('p').children()).toHaveLength(2); });
)"}});
  const std::string migrated = head + R"(import { render } from '@testing-library/react';
it('has two parts', () => {
  const all = Array.from(render(<Pair />).container.querySelectorAll('p'));
  expect(all.flatMap((pair) => Array.from(pair.children))).toHaveLength(2);
});
)";
  shop.write(kButtonTest, migrated);
  EXPECT_THAT(shop.verify(kButtonTest).task()["reasons"].dump(), HasSubstr("with a text as a further child"));
  shop.write(kButtonTest, replace_all(migrated, ".children", ".childNodes"));
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
}

TEST(Parity, ASnapshotIsNotAcceptedOnAFewMutants) {
  const std::string once =
      "expect(global.hasRun).toBeUndefined(); global.hasRun = true; expect(1).toMatchInlineSnapshot(`1`);";
  const Shop shop(FileTexts{{kButtonTest, with_enzyme(once + kOldAssertion)}});
  shop.write(kButtonTest, with_testing_library(once + "expect(button).toBeDisabled();"));
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_EQ(ran.outcome(), "rejected by parity") << ran;
  EXPECT_THAT(ran.task()["reasons"].dump(), HasSubstr("fails when it runs twice"));
}

TEST(Parity, ASkippedCaseMayNotLoseAnAssertion) {
  const Shop shop(
      FileTexts{{kButtonTest, with_enzyme(kOldAssertion + "expect(button.text()).toBe('Check out');", "it.skip") +
                                  "it('runs', () => {});\n"}});
  shop.write(kButtonTest, with_testing_library("expect(button).toBeDisabled();", "getByText('Check out')", "it.skip") +
                              "it('runs', () => {});\n");
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_THAT(reasons_of(ran.task()), ElementsAre(HasSubstr("fewer assertions"))) << ran;
}

const std::string kSign = "export const sign = (n) => (n < 0 ? '-' : '+');\n";
const std::string kReadsItsSource = "expect(String(require('./sign').sign)).not.toContain('process');";

TEST(Parity, OnlyTheCopyThatBreaksATestIsLeftWithoutFaults) {
  const Shop shop({{kButtonTest, with_enzyme(kReadsItsSource + kOldAssertion)}, {"src/sign.js", kSign}});
  shop.write(kButtonTest, with_testing_library(kReadsItsSource + "expect(button).toBeInTheDocument();"));
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_EQ(ran.outcome(), "rejected by parity") << ran;
}

TEST(Parity, ACopyThatKeepsTheFileFromLoadingIsLeftWithoutFaults) {
  const std::string loads = "import './sign';\n";
  const Shop shop({{kButtonTest, loads + with_enzyme(kOldAssertion)},
                   {"src/sign.js", kSign + "if (String(sign).includes('process')) throw new Error('edited');\n"}});
  shop.write(kButtonTest, loads + with_testing_library("expect(button).toBeInTheDocument();"));
  const Ran ran = shop.verify(kButtonTest);
  EXPECT_EQ(ran.outcome(), "rejected by parity") << ran;
}

TEST(Parity, ATestThatAnEarlierTasksCopyBreaksDidNotFailBefore) {
  const std::string loads = "require('./sign');";
  const Shop shop({{"src/a.test.jsx", with_enzyme(loads + kOldAssertion)},
                   {kButtonTest, with_enzyme(kReadsItsSource + kOldAssertion)},
                   {"src/sign.js", kSign}});
  shop.write("src/a.test.jsx", with_testing_library(loads + "expect(button).toBeDisabled();"));
  shop.write(kButtonTest, with_testing_library(kReadsItsSource + "expect(button).toBeInTheDocument();"));
  const Ran ran = shop.verify("src");
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(reasons_of(ran.json()["tasks"][1]), ElementsAre(HasSubstr("no longer kills"))) << ran;
}

TEST(Parity, ALaterTaskRunsTheComponentThatAnEarlierOneLanded) {
  const std::string old = with_enzyme(kOldAssertion);
  const Shop shop({{"src/a.test.jsx", old}, {"src/b.test.jsx", old}, {"src/c.test.jsx", old}});
  const std::string cart = example_file("src/Cart.jsx");
  const std::string by_id = with_testing_library("expect(button).toBeDisabled();", "getByTestId('pay')");
  Json first = writes("src/a.test.jsx", by_id);
  first["calls"].push_back(
      writes("src/Cart.jsx", replace_all(cart, "\"checkout\" ", "\"checkout\" data-testid=\"pay\" "))["calls"][0]);
  // Two tasks that edit one file make the first change land early.
  Json second = writes("src/b.test.jsx", with_testing_library("expect(button).toBeDisabled();"));
  second["calls"].push_back(
      writes("src/Cart.jsx", replace_all(cart, "<h2>", "<h2 data-testid=\"title\">"))["calls"][0]);
  Strings flags = replaying(shop, {first, second, writes("src/c.test.jsx", by_id)});
  append(flags, {"src", "--no-rules", "--jobs", "1"});
  const Ran ran = shop.migrate(flags);
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(shop.read("src/c.test.jsx"), by_id);
}

TEST(Parity, AModelsSnapshotOfTheContainerIsFilledInFromTheRecording) {
  const std::string head = "import React from 'react';\nconst Note = () => <p className='note'>Hi</p>;\n";
  const std::string stored = "src/__snapshots__/note.test.jsx.snap";
  const Shop shop(FileTexts{{"src/note.test.jsx", head + R"(import { mount } from 'enzyme';
it('renders', () => { expect(mount(<Note />).debug()).toMatchSnapshot(); });
)"}});
  shop.shell("node_modules/.bin/jest --ci=false note.test");
  ASSERT_THAT(shop.read(stored), HasSubstr("className"));
  Strings flags =
      replaying(shop, {writes("src/note.test.jsx", head + R"(import { render } from '@testing-library/react';
it('renders', () => { expect(render(<Note />).container).toMatchSnapshot(); });
)")});
  append(flags, {"src/note.test.jsx", "--no-rules"});
  const Ran ran = shop.migrate(flags);
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(shop.read(stored), HasSubstr("class=\"note\""));
}

TEST(JestCache, AWorkspaceStartsFromItAndLeavesItAlone) {
  const Shop shop(FileTexts{{kButtonTest, with_enzyme(kOldAssertion)}});
  ASSERT_TRUE(shop.passes());
  const Json config = Json::parse(shop.shell("node_modules/.bin/jest --showConfig")).at("configs").at(0);
  const fs::path cache = config.at("cacheDirectory").get<std::string>();
  if (cache.parent_path() != "/tmp") GTEST_SKIP() << "a workspace's temporary folder is /tmp, and Jest's is not";

  const std::string id = config.at("id");
  const auto workspace = must(Workspace::open({shop.root(), shop.root()}, {.isolation = Isolation::overlay}));
  const std::string command = fmt::format("cd {} && ls | grep {} && touch {}", cache.string(), id, id);
  EXPECT_THAT(must(workspace->run(Command::shell(command))).output, HasSubstr("jest-transform-cache-" + id));
  EXPECT_FALSE(is_file(cache / id));
}

TEST(Parity, AHelperThatCannotBeReadIsNamed) {
  const Shop shop(
      {{kButtonTest, "import { draw } from './draw';\nit('draws', () => expect(draw().text()).toBe('a'));\n"},
       {"src/draw.js", "import { mount } from 'enzyme';\n"}});
  fs::resize_file(shop.root() / "src/draw.js", 17 << 20);
  const Ran ran = shop.migrate();
  EXPECT_NE(ran.status, 0);
  EXPECT_THAT(ran.task()["reasons"].dump(), HasSubstr("draw.js is over the limit")) << ran;
}

}  // namespace
}  // namespace regreen
