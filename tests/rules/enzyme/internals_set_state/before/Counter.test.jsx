import React from "react";
import { mount } from "enzyme";
import Counter from "./Counter";

it("shows its state", () => {
  const wrapper = mount(<Counter />);
  wrapper.setState({ count: 5 });
  expect(wrapper.find("output").text()).toBe("5");
});
