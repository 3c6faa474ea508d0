// The rules together with the judge. What the rules write is tested under tests/rules.

#include "enzyme/shop.h"
#include "rules/rule_case.h"

namespace regreen {
namespace {

// Prettier skips files without a pragma, so the rules' own output lands.
const FileTexts kWithoutPrettier = {{".prettierrc", R"({ "requirePragma": true })"}};

Shop shop_with_cases(const Strings& names) {
  FileTexts files = kWithoutPrettier;
  for (const auto& name : names) files.merge(RuleCase("enzyme", name).before("src/" + name + "/"));
  return Shop(files);
}

// The rule cases have no set-up file for jest-dom, whereas a run on a folder makes one.
std::string without_jest_dom(const std::string& text) {
  return replace_all(text, "import \"@testing-library/jest-dom\";\n", "");
}

void expect_files_after(const Shop& shop, const std::string& name) {
  for (const auto& [path, text] : RuleCase("enzyme", name).after("src/" + name + "/"))
    EXPECT_EQ(shop.read(path), replace_all(without_jest_dom(text), "./componentHelpers", "../componentHelpers"));
}

TEST(Rules, TheExampleIsMigratedToIdiomaticTests) {
  const Shop shop({{"src/Cart.test.jsx", example_file("src/Cart.test.jsx")},
                   {"src/Confirm.test.jsx", example_file("src/Confirm.test.jsx")}});
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.task()["by"], "rules");
  EXPECT_GT(ran.task()["figures"]["faults_caught"], 10);
  EXPECT_EQ(shop.read("src/Confirm.test.jsx"),
            without_jest_dom(RuleCase("enzyme", "query_finds_a_portal").after("").at("Confirm.test.jsx")));
  shop.shell(fmt::format("{0}/node_modules/.bin/eslint --config {0}/bench/migrated.eslint.cjs src/*.test.jsx",
                         source_folder().string()));
  EXPECT_EQ(shop.migrate().json()["tasks"], Json::array());

  // The dialog is in a portal, where a query on the container would never see it.
  shop.write("src/Confirm.jsx", replace_all(example_file("src/Confirm.jsx"), "if (!open) return null;", ""));
  EXPECT_FALSE(shop.passes("Confirm"));
}

TEST(Rules, TheJudgeAcceptsRewrittenEventsInternalsAndRendering) {
  const Strings names = {"event_change_on_a_checkbox_becomes_a_click",
                         "event_key_code",
                         "event_with_a_spy",
                         "file_with_require_and_no_semicolons",
                         "internals_dive",
                         "internals_hidden_prop_through_a_stub",
                         "internals_prop_in_cents_that_the_text_shows",
                         "internals_prop_that_the_text_shows",
                         "internals_state_and_instance_through_a_ref",
                         "render_static_markup",
                         "render_with_legacy_context"};
  const Shop shop = shop_with_cases(names);
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.status, 0) << ran;
  for (const auto& name : names) expect_files_after(shop, name);
}

TEST(Rules, TheJudgeAcceptsRewrittenHooksAndHelpers) {
  const Strings names = {"file_in_typescript", "shared_before_all_becomes_before_each",
                         "shared_helper_in_another_module"};
  const Shop shop = shop_with_cases(names);
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.status, 0) << ran;
  for (const auto& name : names) expect_files_after(shop, name);

  const std::string notice = "src/shared_before_all_becomes_before_each/Notice.jsx";
  shop.write(notice, replace_all(shop.read(notice), "{error && (", "{true && ("));
  EXPECT_FALSE(shop.passes("shared_before_all"));
}

TEST(Rules, CoverARenderFieldAMemoByItsNameAndASerializerOfTheFile) {
  const Shop shop({{"src/Row.jsx", R"(import React from "react";
const Row = ({ size }) => (size > 9 ? <hr /> : null);
export default React.memo(Row);
)"},
                   {"src/List.jsx", R"(import React from "react";
import Row from "./Row";
export default class List extends React.Component {
  render = () => <div className="list" onClick={this.props.onPick}><Row size={2} /></div>;
}
)"},
                   {"src/List.test.jsx", R"(import React from "react";
import { mount, shallow } from "enzyme";
import { createSerializer } from "enzyme-to-json";
import List from "./List";

expect.addSnapshotSerializer(createSerializer({ mode: "deep" }));

it("returns a div", () => {
  expect(shallow(<List />).getElement().type).toBe("div");
});

it("sizes its row", () => {
  expect(mount(<List />).find(`Memo(Row)`).prop("size")).toBe(2);
});
)"}});
  const Ran ran = shop.migrate({"src/List.test.jsx", "--model", "none"});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(shop.read("src/List.test.jsx"), Not(HasSubstr("enzyme")));
}

const std::string kBox = R"(import React from "react";
export default ({ error }) => <div><h1>Title</h1>{error && <p>{error}</p>}</div>;
)";

const std::string kBoxTest = R"(import React from "react";
import { shallow } from "enzyme";
import Box from "./Box";

let box;
beforeEach(() => {
  box = shallow(<Box error="bad" />);
});
const testTitle = () => {
  it("has a title", () => {
    expect(box.find("h1").text()).toBe("Title");
  });
};
describe("without an error", () => {
  beforeEach(() => {
    box = shallow(<Box />);
  });
  testTitle();
  it("has no alert", () => {
    expect(box.find("p").exists()).toBe(false);
  });
  // more
});
describe("with an error", () => {
  testTitle();
});
)";

TEST(Rules, ACaseThatAFunctionDeclaresKeepsTheHooksOfEachGroupThatCallsIt) {
  const std::string stays = "it('stays', () => { expect(box.find('h1').getElements()).toHaveLength(1); });";
  const Shop shop({{"src/Box.jsx", kBox},
                   {"src/whole.test.jsx", kBoxTest},
                   {"src/part.test.jsx", replace_all(kBoxTest, "// more", stays)}});
  const Ran ran = shop.migrate({"src/whole.test.jsx", "src/part.test.jsx", "--model", "none"});
  EXPECT_THAT(shop.read("src/whole.test.jsx"), Not(HasSubstr("enzyme"))) << ran;
  shop.write("src/Box.jsx", replace_all(kBox, ">Title<", ">{error ? 'Title' : 'Other'}<"));
  EXPECT_FALSE(shop.passes("whole.test"));
  EXPECT_FALSE(shop.passes("part.test"));
}

TEST(Rules, AHelperFromAnotherModuleIsCopiedOnlyForTheCasesThatMove) {
  const std::string helpers = R"(const rowsOf = (wrapper) => wrapper.find("li");
export const lastRow = (wrapper) => rowsOf(wrapper).last();
export const keysOf = (wrapper) => rowsOf(wrapper).getElements().map(({ key }) => key);
)";
  const Shop shop({{"src/List.jsx", RuleCase("enzyme", "query_by_position").before("").at("List.jsx")},
                   {"src/componentHelpers/index.js", "export const own = 1;\n"},
                   {"test/rows.js", helpers},
                   {"src/List.test.jsx", R"(import React from "react";
import { mount } from "enzyme";
import { keysOf, lastRow } from "../test/rows";
import List from "./List";

it("ends with the last item", () => {
  const wrapper = mount(<List items={["Tea"]} onPick={() => {}} />);
  wrapper.setProps({ items: ["Tea", "Jam"] });
  expect(lastRow(wrapper).text()).toBe("Jam");
  expect(wrapper.props().items).toHaveLength(2);
});

it("keys its items", () => {
  expect(keysOf(mount(<List items={["Tea"]} />))).toEqual(["Tea"]);
});
)"}});
  const Ran ran = shop.migrate({"src/List.test.jsx"});
  EXPECT_EQ(ran.task()["figures"]["cases_migrated"], 1) << ran;
  EXPECT_THAT(shop.read("src/List.test.jsx"),
              AllOf(HasSubstr("import { keysOf } from \"../test/rows\";"), HasSubstr("getAllByRole(\"listitem\")"),
                    Not(HasSubstr("const keysOf"))));
  EXPECT_EQ(shop.read("test/rows.js"), helpers);
  EXPECT_TRUE(shop.has("src/test.componentHelpers.js"));
  EXPECT_FALSE(shop.has("src/componentHelpers.js")) << "It would hide the project's own module.";
}

TEST(Rules, AMutantThatNeverEndsIsKilledInTime) {
  const Shop shop({{"src/Words.jsx", R"(import React from "react";

export default function Words({ text, onDone }) {
  const words = [];
  let rest = text;
  while (rest) {
    words.push(<b key={rest}>{rest.split(" ")[0]}</b>);
    rest = skip(rest);
  }
  return <p onClick={() => setTimeout(() => onDone())}>{words}</p>;
}

const skip = (text) => (text.includes(" ") ? text.slice(text.indexOf(" ") + 1) : "");
)"},
                   {"src/Words.test.jsx", R"(import React from "react";
import { mount } from "enzyme";
import Words from "./Words";

it("tells of a click", (done) => {
  const wrapper = mount(<Words text="Tea Jam" onDone={done} />);
  expect(wrapper.find("b")).toHaveLength(2);
  wrapper.find("p").simulate("click");
});
)"}});
  const Ran ran = shop.migrate({"src/Words.test.jsx"});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_GT(ran.task()["figures"]["faults_caught"], 3);
}

TEST(Rules, ASkippedTestIsMigratedWithACaveat) {
  const Shop shop = shop_with_cases({"file_with_each_and_skip"});
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  expect_files_after(shop, "file_with_each_and_skip");
  EXPECT_THAT(ran.task()["caveats"].dump(), HasSubstr("did not run before or after"));
}

TEST(Rules, ANewSnapshotIsShownInTheDiffWithACaveat) {
  const Shop shop = shop_with_cases({"assert_a_snapshot_of_the_dom"});
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  expect_files_after(shop, "assert_a_snapshot_of_the_dom");
  EXPECT_THAT(ran.task()["diff"].get<std::string>(),
              HasSubstr("+++ b/src/assert_a_snapshot_of_the_dom/__snapshots__/Badge.test.jsx.snap"));
  EXPECT_THAT(ran.task()["caveats"].dump(), HasSubstr("new evidence"));
}

TEST(Rules, LandWhatTheyCanAndLeaveTheRestWorking) {
  const std::string path = "src/Counter.test.jsx";
  FileTexts files = RuleCase("enzyme", "shared_helper_is_copied_while_a_test_stays").before("src/");
  files[path].insert(files[path].rfind("});"), R"(
  it("was failing already", () => {
    wrapper = counter();
    expect(wrapper.find("output").text()).toBe("3");
  });
)");
  const Shop shop(files);
  const Ran ran = shop.migrate();
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.task()["status"], "partial") << ran;
  EXPECT_THAT(reasons_of(ran.task()),
              ElementsAre("enzyme: 'has no key' still uses Enzyme: no rule covers this getElements()."));
  EXPECT_THAT(ran.task()["caveats"].dump(), HasSubstr("1 case failed before the change"));
  EXPECT_EQ(ran.task()["tests"]["after"], ran.task()["tests"]["before"]);
  const std::string text = shop.read(path);
  EXPECT_THAT(text, HasSubstr("const renderCounter = () => render("));

  const Ran again = shop.migrate();
  EXPECT_EQ(again.task()["figures"]["cases_on_enzyme"], 1) << again;
  EXPECT_EQ(shop.read(path), text);
}

TEST(Rules, KeepAFileAsItWasSavedWhereverItLies) {
  const std::string path = "app/(shop)/[id]/cart.test.js";
  const std::string text = replace_all(example_file("src/Cart.test.jsx"), "./Cart", "../../../src/Cart");
  // As a pattern, the path would match this one, and not itself.
  const Shop shop({{path, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n")},
                   {"app/shop/i/cart.test.js", "it('hangs', () => { for (;;); });\n"}});
  const Ran ran = shop.migrate({path, "--model", "none", "--test", "npx jest {file} --ci"});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  const std::string saved = shop.read(path);
  EXPECT_TRUE(saved.starts_with("\xEF\xBB\xBFimport React"));
  EXPECT_THAT(saved, HasSubstr("screen"));
  EXPECT_THAT(replace_all(saved, "\r\n", ""), Not(HasSubstr("\n")));
}

}  // namespace
}  // namespace regreen
