import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

it("follows its text", () => {
  const wrapper = mount(<Title text="Tea" />);
  wrapper.setProps({ text: "Jam" });
  expect(wrapper.find("h1").text()).toBe("Jam");
});
