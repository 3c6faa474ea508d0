import React from "react";
import { mount } from "enzyme";
import Counter from "./Counter";

it("counts by key", () => {
  const wrapper = mount(<Counter start={1} />);
  wrapper.find("button").simulate("keydown", { which: 38 });
  wrapper.update();
  expect(wrapper.find("form").hasClass("many")).toBe(true);
});
