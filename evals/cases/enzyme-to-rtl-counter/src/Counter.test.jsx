import React from "react";
import { mount } from "enzyme";
import Counter from "./Counter";

it("starts at the given number", () => {
  const wrapper = mount(<Counter start={4} />);
  expect(wrapper.find("output").text()).toBe("4");
});

it("counts a click", () => {
  const wrapper = mount(<Counter />);
  wrapper.find("button").simulate("click");
  expect(wrapper.find("output").text()).toBe("1");
});
