import React from "react";
import { mount } from "enzyme";
import List from "./List";

it("keeps the order", () => {
  const wrapper = mount(<List items={["Tea", "Jam", "Rye"]} />);
  expect(wrapper.find("li").first().text()).toBe("Tea");
  expect(wrapper.find("li").at(1).text()).toBe("Jam");
  expect(wrapper.find("li").last().text()).toBe("Rye");
});
