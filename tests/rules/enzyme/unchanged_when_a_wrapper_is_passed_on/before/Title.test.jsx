import React from "react";
import { mount } from "enzyme";
import Title from "./Title";
import { textOf } from "./inspect";

it("can be inspected", () => {
  const wrapper = mount(<Title text="Tea" />);
  expect(textOf(wrapper.find("h1"))).toBe("Tea");
});
