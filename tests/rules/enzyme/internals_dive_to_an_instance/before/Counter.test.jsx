import React from "react";
import { shallow } from "enzyme";
import Counter from "./Counter";

it("steps", () => {
  const wrapper = shallow(<Counter />).dive();
  wrapper.find("button").simulate("click");
  expect(wrapper.state("count")).toBe(2);
  expect(wrapper.find("button").text()).toBe("2");
});
