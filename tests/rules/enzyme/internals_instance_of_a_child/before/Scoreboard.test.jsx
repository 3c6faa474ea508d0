import React from "react";
import { mount } from "enzyme";
import Scoreboard from "./Scoreboard";

it("starts at three", () => {
  const wrapper = mount(<Scoreboard />);
  expect(wrapper.find("Counter").state("count")).toBe(3);
});
