import React from "react";
import { mount } from "enzyme";
import Lottery from "./Lottery";

it("can be picked", () => {
  const onPick = jest.fn();
  const wrapper = mount(<Lottery onPick={onPick} />);
  wrapper.find(".drawn").simulate("click");
  expect(onPick).toHaveBeenCalled();
});
