import React from "react";
import { shallow } from "enzyme";
import Price, { Rates } from "./Price";

it("converts", () => {
  const price = shallow(<Price euros={3} />).find(Rates).renderProp("children")(2);
  expect(price.text()).toBe("6");
});

it("converts again", () => {
  const renderAt = shallow(<Price euros={3} />).find(Rates).renderProp("children");
  expect(renderAt(3).text()).toBe("9");
});
