import React from "react";
import { mount } from "enzyme";
import List from "./List";

it("lists the items", () => {
  const wrapper = mount(<List items={["Tea", "Jam"]} />);
  expect(wrapper.find("li").map((item) => item.text())).toEqual(["Tea", "Jam"]);
});
