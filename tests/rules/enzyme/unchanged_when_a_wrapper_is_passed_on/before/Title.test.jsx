import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

it("can be inspected", () => {
  const inspect = jest.fn();
  const wrapper = mount(<Title text="Tea" />);
  inspect(wrapper.find("h1"));
  expect(inspect).toHaveBeenCalled();
});
