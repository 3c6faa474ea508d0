#include "enzyme/shop.h"

namespace regreen {
namespace {

using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

const std::string kPath = "src/Cart.test.jsx";

const std::string kByHand = R"(import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Cart from "./Cart";

describe("Cart", () => {
  it("lists the items in order", () => {
    render(<Cart items={["Tea", "Jam"]} />);
    const [first, second, ...rest] = screen.getAllByRole("listitem");
    expect([first.textContent, second.textContent, rest]).toEqual(["Tea", "Jam", []]);
  });

  it("cannot check out when empty", () => {
    render(<Cart items={[]} />);
    expect(screen.getByText("Check out")).toBeDisabled();
  });

  it("checks out with the coupon", async () => {
    const onCheckout = jest.fn();
    render(<Cart items={["Tea"]} onCheckout={onCheckout} />);
    fireEvent.change(await screen.findByLabelText("Coupon"), { target: { value: "SPRING" } });
    fireEvent.click(screen.getByText("Check out"));
    expect(onCheckout).toHaveBeenCalledWith("SPRING");
  });

  it("shows an error only when given one", () => {
    const { rerender } = render(<Cart items={[]} />);
    expect(screen.queryByRole("alert")).toBeNull();
    rerender(<Cart items={[]} error="Declined" />);
    expect(screen.getByRole("alert").textContent).toBe("Declined");
  });
});
)";

const FileTexts kCartTests = {{kPath, example_file(kPath)}};

TEST(Verify, AcceptsASoundMigrationAndWritesNothing) {
  const Shop shop(kCartTests);
  shop.write(kPath, kByHand);
  shop.write("notes.txt", "unrelated\n");
  const Ran ran = shop.verify("src");
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(ran.task()["caveats"].dump(), HasSubstr("also changed, not checked: notes.txt"));
  EXPECT_FALSE(is_folder(shop.root() / ".regreen"));
}

TEST(Verify, HoldsToWhatNoPlantedFaultBearsOn) {
  const std::string old =
      "import React from 'react';\nimport { mount } from 'enzyme';\nimport Cart from './Cart';\n"
      "it('lists', () => {\n  const spy = jest.fn();\n  const cart = mount(<Cart items={['Tea', 'Jam']} />);\n"
      "  expect(cart.find('li')).toHaveLength(2);\n  expect(spy).toHaveBeenCalledTimes(0);\n});\n";
  const Shop shop(FileTexts{{kPath, old}});
  std::string now = replace_all(old, "{ mount } from 'enzyme'", "{ render, screen } from '@testing-library/react'");
  now = replace_all(replace_all(now, "const cart = mount", "render"), "cart.find('li')",
                    "screen.getAllByRole('listitem')");
  shop.write(kPath, replace_all(replace_all(now, "'Tea', 'Jam'", "'Jam', 'Tea'"),
                                "expect(spy).toHaveBeenCalledTimes(0)", "expect(true).toBe(true)"));
  EXPECT_THAT(reasons_of(shop.verify(kPath).task()),
              UnorderedElementsAre(HasSubstr("A constant"), HasSubstr("`toHaveBeenCalledTimes` on `spy` is gone"),
                                   HasSubstr("no longer gets `items=")));
}

TEST(Verify, LetsAConstantStayThatTheOldTestAsserted) {
  const std::string placeholder = "\nit(\"is to come\", () => {\n  expect(true).toBe(true);\n});\n";
  const Shop shop(FileTexts{{kPath, example_file(kPath) + placeholder}});
  shop.write(kPath, kByHand + placeholder);
  EXPECT_EQ(shop.verify(kPath).outcome(), "accepted");
}

TEST(Verify, FindsTestByTestWhatNoLongerCatchesAFault) {
  const Shop shop(kCartTests);
  std::string weaker = replace_all(kByHand, R"(CalledWith("SPRING"))", "Called()");
  weaker = replace_all(weaker, "toBeDisabled", "toBeInTheDocument");
  shop.write(kPath, weaker);
  const Ran ran = shop.verify(kPath);
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(reasons_of(ran.task()),
              UnorderedElementsAre(StartsWith("parity: 'cannot check out when empty'"),
                                   StartsWith("vacuous: `toHaveBeenCalledWith` on `onCheckout`")));
  EXPECT_THAT(ran.out, AllOf(HasSubstr("@@ src/Cart.jsx:"), HasSubstr("disabled: false in place of true")));
}

TEST(Model, TakesWhatTheRulesLeftInOneRequest) {
  const std::string head = example_file(kPath) + "\nit(\"has a heading\", () => {\n";
  const std::string left = "  expect(shallow(<Cart items={[]} />).find(\"h2\").debug()).toContain(\"Your cart\");\n";
  const Shop shop(FileTexts{{kPath, head + left + "});\n"}});
  const auto edit = [](const std::string& old, const std::string& text) {
    return Json{{"name", "modify_code"}, {"arguments", {{"path", kPath}, {"old", old}, {"new", text}}}};
  };
  const std::string done =
      "  render(<Cart items={[]} />);\n  expect(screen.getByRole(\"heading\")).toHaveTextContent(/^Your cart$/);\n";
  Strings flags = replaying(shop, {{{"calls", {edit(left, done), edit("import { shallow } from \"enzyme\";\n", "")}}}});
  flags.push_back(kPath);
  const Ran ran = shop.migrate(flags);
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_EQ(ran.task()["by"], "model");
  EXPECT_THAT(
      requests_sent(shop),
      ElementsAre(AllOf(HasSubstr("setCoupon"), HasSubstr("<h2>Your cart</h2><ul></ul>"), HasSubstr("screen.getByRole"),
                        HasSubstr("'has a heading' still uses Enzyme: no rule covers toContain on a wrapper"),
                        Not(HasSubstr("'lists the items in order' still")))));
}

TEST(Model, KeepsItsGoodCasesWhenAnotherIsRejected) {
  const std::string old = R"(import React from "react";
import { shallow } from "enzyme";
import Cart from "./Cart";

const checkoutOf = (wrapper) => wrapper.find(".checkout");

describe("Cart", () => {
  let cart;
  beforeEach(() => {
    cart = shallow(<Cart items={[]} />);
  });

  it("has a heading", () => {
    expect(cart.find("h2").text()).toBe("Your cart");
  });

  it("cannot check out", () => {
    expect(checkoutOf(cart).prop("disabled")).toBe(true);
  });
});
)";
  const std::string proposed = R"(import React from "react";
import { render, screen, within } from "@testing-library/react";
import Cart from "./Cart";

describe("Cart", () => {
  it("has a heading", () => {
    render(<Cart items={[]} />);
    expect(screen.getByRole("heading").textContent).toBe("Your cart");
  });

  it("cannot check out", () => {
    const { container } = render(<Cart items={[]} />);
    expect(within(container).getByText("Check out")).toBeTruthy();
  });
});
)";
  const Shop shop(FileTexts{{kPath, old}});
  Strings flags = replaying(shop, {writes(kPath, proposed), calls("give_up", {{"reason", "no"}})});
  append(flags, {kPath, "--no-rules"});
  const Ran ran = shop.migrate(flags);
  ASSERT_EQ(ran.task()["status"], "partial") << ran;
  EXPECT_THAT(requests_sent(shop).at(1),
              AllOf(HasSubstr("cannot be accepted"), HasSubstr("disabled: false in place of true")));
  EXPECT_EQ(shop.read(kPath), R"(import React from "react";
import { shallow } from "enzyme";
import { render, screen } from "@testing-library/react";
import Cart from "./Cart";

const checkoutOf = (wrapper) => wrapper.find(".checkout");

describe("Cart", () => {
  let cart;

  it("has a heading", () => {
    render(<Cart items={[]} />);
    expect(screen.getByRole("heading").textContent).toBe("Your cart");
  });

  it("cannot check out", () => {
    cart = shallow(<Cart items={[]} />);
    expect(checkoutOf(cart).prop("disabled")).toBe(true);
  });
});
)");
}

TEST(Model, SeesTheChildThatThrew) {
  const std::string path = "src/Page.test.jsx", react = "import React from 'react';\n";
  const std::string head = react + "import Page from './Page';\n";
  const Shop shop(
      {{path, head + "import { shallow } from 'enzyme';\n"
                     "it('greets', () => expect(shallow(<Page />).find('h1').text()).toBe('Hi'));\n"},
       {"src/Page.jsx",
        react + "import Badge from './Badge';\nexport default () => <div><h1>Hi</h1><Badge /></div>;\n"},
       {"src/Badge.jsx", "export default function Badge() {\n  throw new Error('Badge needs a ' + 'store');\n}\n"}});
  const std::string full_render = head +
                                  "import { render } from '@testing-library/react';\n"
                                  "it('greets', () => expect(render(<Page />).container.textContent).toBe('Hi'));\n";
  Strings flags = replaying(shop, {writes(path, full_render), calls("give_up", {{"reason", "no"}})});
  append(flags, {path, "--no-rules"});
  const Ran ran = shop.migrate(flags);
  EXPECT_THAT(requests_sent(shop),
              ElementsAre(AllOf(HasSubstr("Badge needs a store"), HasSubstr("export default function Badge()")),
                          HasSubstr("Files on the stack: src/Badge.jsx")))
      << ran;
}

TEST(Model, MayAddATestIdAndNothingElseToAComponent) {
  const Shop shop(kCartTests);
  const std::string cart = example_file("src/Cart.jsx");
  const std::string with_id = replace_all(cart, "<input ", "<input data-testid=\"coupon\" ");
  const auto writing = [&](const std::string& component) {
    Json reply = writes("src/Cart.jsx", component);
    reply["calls"].push_back(
        writes(kPath, replace_all(kByHand, "findByLabelText(\"Coupon\")", "findByTestId(\"coupon\")"))["calls"][0]);
    return reply;
  };
  Strings flags = replaying(shop, {writing(replace_all(with_id, "<ul>", "<ul role=\"list\">")), writing(with_id)});
  append(flags, {kPath, "--no-rules"});
  const Ran ran = shop.migrate(flags);
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(requests_sent(shop).at(1), HasSubstr("may gain a data-testid, and nothing else"));
  EXPECT_EQ(shop.read("src/Cart.jsx"), with_id);

  const Ran forbidden = regreen(shop, {"verify", "enzyme-to-rtl", kPath, "--no-source-edits", "--json"});
  EXPECT_EQ(forbidden.outcome(), "rejected by scope") << forbidden;
}

TEST(Verify, ATestIdMayNotBreakTheComponentsOtherTests) {
  FileTexts files = kCartTests;
  files["src/markup.test.js"] = R"(import React from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Cart from "./Cart";
it("ships no test ids", () => expect(renderToStaticMarkup(<Cart items={[]} />)).not.toContain("testid"));
)";
  const Shop shop(files);
  shop.write(kPath, kByHand);
  shop.write("src/Cart.jsx", replace_all(example_file("src/Cart.jsx"), "<input ", "<input data-testid=\"coupon\" "));
  const Ran ran = shop.verify(kPath);
  EXPECT_THAT(reasons_of(ran.task()), ElementsAre(AllOf(StartsWith("ledger: "), HasSubstr("ships no test ids"))))
      << ran;
  EXPECT_THAT(ran.task()["evidence"].dump(), Not(HasSubstr("the other tests")));
}

TEST(Verify, GivesNoEvidenceThatTestsPassBesideOneThatFails) {
  const Shop shop(kCartTests);
  shop.write(kPath, replace_all(kByHand, "toBe(\"Declined\")", "toBe(\"Accepted\")"));
  const Ran ran = shop.verify(kPath);
  EXPECT_EQ(ran.outcome(), "rejected by ledger") << ran;
  EXPECT_THAT(ran.task()["evidence"].dump(), Not(HasSubstr("still passes")));
}

TEST(BadInput, IsRefusedBeforeAnyWork) {
  const Sandbox sandbox({{kPath, example_file(kPath)},
                         {"src/Cart.jsx", example_file("src/Cart.jsx")},
                         {"package.json", R"({"scripts": {"test": "mocha src"}})"},
                         {"yarn.lock", ""},
                         {"node_modules/react/package.json", R"({"version": "17.0.2"})"}});
  const auto outcome = [&](const std::string& path) {
    return regreen(sandbox, {"migrate", "enzyme-to-rtl", path, "--model", "none"}).outcome();
  };
  EXPECT_THAT(outcome("src/nothing.test.js"), StartsWith("exit 2: regreen: src/nothing.test.js: no such file"));
  EXPECT_THAT(outcome("src/Cart.jsx"), StartsWith("exit 2: regreen: src/Cart.jsx has no Jest tests"));
  EXPECT_THAT(outcome("src"), StartsWith("exit 2: regreen: these tests run on mocha"));

  sandbox.write("package.json", "{}");
  sandbox.write("node_modules/jest/package.json", R"({"version": "27.5.1"})");
  EXPECT_THAT(outcome("src"), AllOf(StartsWith("exit 3"),
                                    HasSubstr("yarn add -D @testing-library/react@12 @testing-library/jest-dom@5")));
  EXPECT_FALSE(is_folder(sandbox.root() / ".regreen"));
}

}  // namespace
}  // namespace regreen
