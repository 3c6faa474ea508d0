import React from "react";
import { mount } from "enzyme";
import Card from "./Card";

it("has a note", () => {
  const wrapper = mount(<Card />);
  expect(wrapper.find(".note").text()).toBe("Fresh");
});
