import React from "react";
import { mount } from "enzyme";
import List from "./List";

it("lists each item", () => {
  const wrapper = mount(<List items={["Tea", "Jam"]} />);
  expect(wrapper.find("li")).toHaveLength(2);
  expect(wrapper.find("ul").length).toBe(1);
});
