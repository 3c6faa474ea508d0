import React from "react";
import { mount } from "enzyme";
import Panel from "./Panel";

const panel = (props) => mount(<Panel {...props} />);

it("opens", () => {
  const wrapper = panel({ open: false });
  wrapper.setProps({ open: true });
  expect(wrapper.find("p").exists()).toBe(true);
});
