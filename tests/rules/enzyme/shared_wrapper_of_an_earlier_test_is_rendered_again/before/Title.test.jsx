import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

let wrapper;

it("renders", () => {
  wrapper = mount(<Title text="Tea" />);
  expect(wrapper.find("h1")).toHaveLength(1);
});

it("shows its text", () => {
  expect(wrapper.text()).toBe("Tea");
});
