import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

it("shows its text", () => {
  const wrapper = mount(<Title text="Tea" />);
  expect(wrapper.find(".title").text()).toBe("Tea");
});
