import React from "react";
import { shallow } from "enzyme";
import TopBar, { Badge } from "./TopBar";

it("has the inbox", () => {
  const wrapper = shallow(<TopBar user="Ada" />);
  expect(wrapper.containsMatchingElement(<Badge folder="inbox" />)).toBe(true);
  expect(wrapper.find("h1").matchesElement(<h1>Hello, Ada</h1>)).toBe(true);
  expect(wrapper.contains(<h1>Hello, Bob</h1>)).toBe(false);
});
