import React from "react";
import { mount, shallow } from "enzyme";
import Save from "./Save";

it("binds an event", () => {
  const onSave = jest.fn();
  const button = shallow(<Save onSave={onSave} />).find("button");
  const click = button.simulate.bind(button, "click");
  click();
  expect(onSave).toHaveBeenCalled();
});

it("needs the event's name", () => {
  const wrapper = mount(<Save />);
  expect(() => wrapper.find("button").simulate()).toThrow();
});

it("leaves other things that unmount alone", () => {
  const widget = Object.create({ unmount: jest.fn() });
  widget.unmount();
});
