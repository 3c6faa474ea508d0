import React from "react";
import { mount } from "enzyme";
import Switch from "./Switch";

it("switches", () => {
  const onSwitch = jest.fn();
  const box = mount(<Switch onSwitch={onSwitch} />).find("input");
  expect(box.prop("checked")).toBe(false);
  box.simulate("change", { target: { checked: true } });
  expect(onSwitch).toHaveBeenCalledWith(true);
});
