import React from "react";
import { shallow } from "enzyme";
import Counter from "./Counter";

it("keeps its count", () => {
  const wrapper = shallow(<Counter />);
  wrapper.instance().add();
  expect(wrapper.state("count")).toBe(1);
});
