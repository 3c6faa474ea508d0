import React from "react";
import { mount } from "enzyme";
import Toggle from "./Toggle";
import "./matchers";

it("is on", () => {
  const wrapper = mount(<Toggle on />);
  expect(wrapper.find("label")).toHaveClassName("on");
  expect(wrapper.find("input")).toHaveProp("name", "light");
  expect(wrapper.find("button")).not.toExist();
});
