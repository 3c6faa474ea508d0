import React from "react";
import { shallow } from "enzyme";
import Pair, { Left, Right } from "./Pair";

it("gives the right side more room", () => {
  const wrapper = shallow(<Pair />);
  expect(wrapper.find(Left).prop("width")).toEqual([1]);
  expect(wrapper.find(Right).prop("width")).toEqual([2]);
});
