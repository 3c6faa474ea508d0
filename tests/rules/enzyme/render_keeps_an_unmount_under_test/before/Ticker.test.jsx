import React from "react";
import { mount } from "enzyme";
import Ticker from "./Ticker";

it("stops when unmounted", () => {
  const onStop = jest.fn();
  const wrapper = mount(<Ticker onStop={onStop} />);
  wrapper.unmount();
  expect(onStop).toHaveBeenCalled();
});
