// Each test migrates files for real, so what it finds in them has also passed the judge.

#include "enzyme/shop.h"

namespace regreen {
namespace {

const std::string kCounter = R"(import React from "react";
import Badge from "./Badge";

export default class Counter extends React.Component {
  state = { count: this.props.start || 0 };
  add = () => this.setState({ count: this.state.count + 1 });

  render() {
    return (
      <form className={this.state.count > 1 ? "counter many" : "counter"} onSubmit={(event) => event.preventDefault()}>
        <Badge size={this.state.count} tone="calm" />
        <a href={this.props.help} onClick={(event) => event.preventDefault()}>Help</a>
        <input type="checkbox" checked={!!this.props.on} onChange={(event) => this.props.onSwitch(event.target.checked)} />
        <button type="button" onClick={this.add} onKeyDown={(event) => event.which === 38 && this.add()}>More</button>
        {this.context.unit && <small>{this.context.unit}</small>}
      </form>
    );
  }
}
Counter.contextTypes = { unit: () => null };
)";

const FileTexts kComponents = {
    {"src/Counter.jsx", kCounter},
    {"src/Badge.jsx",
     "import React from \"react\";\n\nexport default function Badge({ size }) {\n  return "
     "<output>{size}</output>;\n}\n"},
};

Shop shop_with(FileTexts files) {
  files.insert(kComponents.begin(), kComponents.end());
  return Shop(files);
}

void expect_all(const std::string& text, const Strings& parts) {
  for (const auto& part : parts) EXPECT_THAT(text, HasSubstr(part));
}

TEST(Rules, APropInCentsIsAssertedByTheAmountShown) {
  const Shop shop({{"src/Fee.jsx", R"(import React from "react";
export const Amount = ({ cents }) => <b>{`$${(cents / 100).toFixed(2)}`}</b>;
export const Fee = ({ letters }) => <p>Fee: <Amount cents={letters * 35} /></p>;
)"},
                   {"src/Fee.test.jsx", R"(import React from "react";
import { shallow } from "enzyme";
import { Amount, Fee } from "./Fee";
it("charges by the letter", () => {
  expect(shallow(<Fee letters={2} />).find(Amount).prop("cents")).toBe(70);
});
)"}});
  const Ran ran = shop.migrate();
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_THAT(shop.read("src/Fee.test.jsx"), HasSubstr(R"(0\.70$/)"));
}

TEST(Rules, TheExampleComesOutAsAPersonWouldWriteIt) {
  const Shop shop({{"src/Cart.test.jsx", example_file("src/Cart.test.jsx")},
                   {"src/Confirm.test.jsx", example_file("src/Confirm.test.jsx")}});
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.task()["by"], "rules");
  EXPECT_GT(ran.task()["figures"]["faults_caught"], 10);
  EXPECT_EQ(shop.read("src/Confirm.test.jsx"), R"(import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Confirm from "./Confirm";

describe("Confirm", () => {
  it("shows nothing while closed", () => {
    render(<Confirm title="Remove the tea?" />);
    expect(screen.queryByRole("heading")).not.toBeInTheDocument();
  });

  it("asks its question", () => {
    render(<Confirm open title="Remove the tea?" />);
    expect(screen.getByRole("heading")).toHaveTextContent(/^Remove the tea\?$/);
  });

  it("reports a yes", () => {
    const onAnswer = jest.fn();
    render(<Confirm open title="Remove the tea?" onAnswer={onAnswer} />);
    // The dangerous button is the one that agrees.
    fireEvent.click(screen.getByRole("button", { name: "Remove" }));
    expect(onAnswer).toHaveBeenCalledWith(true);
  });
});
)");
  shop.shell(fmt::format("{0}/node_modules/.bin/eslint --config {0}/bench/migrated.eslint.cjs src/*.test.jsx",
                         source_folder().string()));
  EXPECT_EQ(shop.migrate().json()["tasks"], Json::array());

  // The dialog is in a portal, where a query on the container would never see it.
  shop.write("src/Confirm.jsx", replace_all(example_file("src/Confirm.jsx"), "if (!open) return null;", ""));
  EXPECT_FALSE(shop.passes("Confirm"));
}

TEST(Rules, CoverEventsPropsInternalsContextAndStaticRendering) {
  const Shop shop = shop_with({{"src/Counter.test.js", R"(const React = require('react')
const { mount, shallow, render } = require('enzyme')
const Counter = require('./Counter').default

it('counts by key', () => {
  const wrapper = mount(<Counter start={1} />)
  wrapper.find('button').simulate('keydown', { which: 38 })
  wrapper.update()
  expect(wrapper.find('form').hasClass('many')).toBe(true)
})
it('stays on the page', () => {
  const event = { preventDefault: jest.fn() }
  shallow(<Counter help="/help" />).find('a').simulate('click', event)
  expect(event.preventDefault).toHaveBeenCalled()
})
it('switches', () => {
  const onSwitch = jest.fn()
  const box = mount(<Counter onSwitch={onSwitch} />).find('input')
  expect(box.prop('checked')).toBe(false)
  box.simulate('change', { target: { checked: true } })
  expect(onSwitch).toHaveBeenCalledWith(true)
})
it('keeps its count', () => {
  const wrapper = shallow(<Counter />)
  wrapper.instance().add()
  expect(wrapper.state('count')).toBe(1)
})
it('tells the badge', () => {
  const wrapper = shallow(<Counter start={4} />)
  expect(wrapper.find('Badge').prop('size')).toBe(4)
  expect(wrapper.find('Badge').props().tone).toBe('calm')
  expect(wrapper.find('Badge').dive().type()).toBe('output')
})
it('shows its unit', () => {
  expect(shallow(<Counter />, { context: { unit: 'kg' } }).find('small').text()).toBe('kg')
})
it('links to help', () => {
  expect(render(<Counter help="/help" />).find('a').attr('href')).toBe('/help')
})
it.each([2, 3])('is many at %d', (start) => {
  expect(shallow(<Counter start={start} />).is('.many')).toBe(true)
})
it.skip('has a link', () => {
  expect(mount(<Counter help="/help" />).find('a')).toHaveLength(1)
})
)"}});
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  const std::string text = shop.read("src/Counter.test.js");
  expect_all(text, {"const { createEvent, fireEvent, render, screen } = require('@testing-library/react')\n",
                    "  fireEvent.keyDown(screen.getByRole('button'), { keyCode: 38 })\n  expect(",
                    "fireEvent(target, Object.assign(createEvent.click(target), event))",
                    "expect(box).not.toBeChecked()\n  fireEvent.click(box)",
                    "render(<Counter ref={ref} />)\n  ref.current.add()\n  expect(ref.current.state.count).toBe(1)",
                    "expect(screen.getByRole('status')).toHaveTextContent(/^4$/)",
                    "expect(latestPropsOf(Badge).tone).toBe('calm')", "{ wrapper: providerOf({ unit: 'kg' }) }",
                    "expect(screen.getByRole('link')).toHaveAttribute('href', '/help')",
                    "expect(screen.getByRole('link')).toBeInTheDocument()"});
  EXPECT_THAT(ran.task()["caveats"].dump(), HasSubstr("did not run before or after"));
}

TEST(Rules, FollowHooksAndHelpersAlsoInOtherModules) {
  const Shop shop = shop_with({{"src/testing.js", R"(import React from "react";
import { mount } from "enzyme";

export const mountFramed = (element) => mount(<main>{element}</main>);
)"},
                               {"src/Cart.test.tsx", R"(import * as React from "react";
import { mount, ReactWrapper } from "enzyme";
import Cart from "./Cart";
import { mountFramed } from "./testing";

const cart = (props = {}): ReactWrapper => mount(<Cart items={["Tea"]} {...props} />);
const alerts = (wrapper: ReactWrapper) => wrapper.find(".error");

describe("once for the group", () => {
  let wrapper: ReactWrapper;
  beforeAll(() => {
    wrapper = mount(<Cart items={["Tea"]} />);
  });
  it("has an item", () => expect(wrapper.find("li").length).toBe(1));
  it("has no alert", () => expect(wrapper.find(".error").exists()).toBe(false));
});

it("takes an error", () => {
  const wrapper = cart({ error: "Late" });
  wrapper.setProps({ error: "Lost" });
  expect(alerts(wrapper).text()).toBe("Lost");
});

it("fits a frame", () => {
  expect(mountFramed(<Cart items={[]} />).find("h2").text()).toContain("cart");
});
)"}});
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  const std::string text = shop.read("src/Cart.test.tsx");
  expect_all(text, {"  beforeEach(() => {\n    render(<Cart", "const cart = (props = {}) => render(",
                    "renderFramed(<Cart items={[]} />);", R"(rerender(<Cart items={["Tea"]} error="Lost" />);)",
                    R"(const alerts = () => screen.getByRole("alert");)"});
  EXPECT_THAT(text, Not(HasSubstr("Wrapper")));
  expect_all(shop.read("src/testing.js"),
             {"export const mountFramed", "export const renderFramed = (element) => render("});

  shop.write("src/Cart.jsx", replace_all(example_file("src/Cart.jsx"), "{error && (", "{true && ("));
  EXPECT_FALSE(shop.passes("Cart"));
}

TEST(Rules, LandWhatTheyCanAndLeaveTheRestWorking) {
  const Shop shop = shop_with({{"src/Counter.test.js", R"(import React from "react";
import { mount } from "enzyme";
import Counter from "./Counter";

const counter = () => mount(<Counter start={2} />);

describe("Counter", () => {
  let wrapper;
  afterEach(() => wrapper.unmount());

  it("starts where it is told", () => {
    wrapper = counter();
    expect(wrapper.find("output").text()).toBe("2");
  });

  it("has no key", () => {
    wrapper = counter();
    expect(wrapper.find("button").key()).toBe(null);
  });

  it("was failing already", () => {
    wrapper = counter();
    expect(wrapper.find("output").text()).toBe("3");
  });
});
)"}});
  const Ran ran = shop.migrate();
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.task()["status"], "partial") << ran;
  EXPECT_THAT(reasons_of(ran.task()), ElementsAre("enzyme: 'has no key' still uses Enzyme: no rule covers key()."));
  EXPECT_THAT(ran.task()["caveats"].dump(), HasSubstr("1 case failed before the change"));
  EXPECT_EQ(ran.task()["tests"]["after"], ran.task()["tests"]["before"]);
  const std::string text = shop.read("src/Counter.test.js");
  expect_all(text, {"const counter = () => mount(", "const renderCounter = () => render(",
                    "if (wrapper && wrapper.exists())"});

  const Ran again = shop.migrate();
  EXPECT_EQ(again.task()["figures"]["cases_on_enzyme"], 1) << again;
  EXPECT_EQ(shop.read("src/Counter.test.js"), text);
}

TEST(Rules, ASnapshotBecomesOneOfTheSameDom) {
  const std::string snapshots = "src/__snapshots__/Badge.test.js.snap";
  const Shop shop = shop_with({{"src/Badge.test.js", R"(import React from "react";
import { mount } from "enzyme";
import Badge from "./Badge";

it("looks as it did", () => {
  expect(mount(<Badge size="`7`" />)).toMatchSnapshot();
});
)"}});
  shop.shell("node_modules/.bin/jest --ci=false Badge 2>&1");
  shop.commit();
  const Ran ran = shop.migrate();
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(shop.read(snapshots), HasSubstr("= `\n<div>\n  <output>\n    \\`7\\`\n  </output>\n</div>\n`;"));
  EXPECT_THAT(ran.task()["diff"].get<std::string>(), HasSubstr("+++ b/" + snapshots));
  EXPECT_THAT(ran.task()["caveats"].dump(), HasSubstr("new evidence"));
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
