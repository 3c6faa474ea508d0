import React from "react";
import { mount } from "enzyme";
import List from "./List";

it("lists no empty item", () => {
  const wrapper = mount(<List items={["Tea", "Jam"]} />);
  expect(wrapper.find("li").hostNodes()).toHaveLength(2);
  expect(wrapper.find("li").filterWhere((item) => item.text() === "")).toHaveLength(0);
});
