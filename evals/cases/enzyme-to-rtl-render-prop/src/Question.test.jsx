import React from "react";
import { shallow } from "enzyme";
import Question from "./Question";
import Toggle from "./Toggle";

function show(open, onOpen) {
  const wrapper = shallow(<Question id="returns" title="Can I return it?" answer="Within 30 days." onOpen={onOpen} />);
  return wrapper.find(Toggle).renderProp("render")(open, () => {});
}

it("hides the answer while closed", () => {
  const view = show(false);
  expect(view.find("button").prop("aria-expanded")).toBe(false);
  expect(view.find("p").exists()).toBe(false);
});

it("shows the answer while open", () => {
  expect(show(true).find("p").text()).toBe("Within 30 days.");
});

it("reports that it is opened", () => {
  const onOpen = jest.fn();
  show(false, onOpen).find("button").simulate("click");
  expect(onOpen).toHaveBeenCalledWith("returns");
});

it("does not report that it is closed", () => {
  const onOpen = jest.fn();
  show(true, onOpen).find("button").simulate("click");
  expect(onOpen).not.toHaveBeenCalled();
});
