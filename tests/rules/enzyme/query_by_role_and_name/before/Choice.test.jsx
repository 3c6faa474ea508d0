import React from "react";
import { mount } from "enzyme";
import Choice from "./Choice";

it("reports a yes", () => {
  const onAnswer = jest.fn();
  const wrapper = mount(<Choice onAnswer={onAnswer} />);
  wrapper.find(".yes").simulate("click");
  expect(onAnswer).toHaveBeenCalledWith(true);
});
