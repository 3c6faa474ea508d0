import React from "react";
import { mount } from "enzyme";
import Confirm from "./Confirm";

describe("Confirm", () => {
  let wrapper;

  afterEach(() => wrapper.unmount());

  it("shows nothing while closed", () => {
    wrapper = mount(<Confirm title="Remove the tea?" />);
    expect(wrapper.find(".title")).toHaveLength(0);
  });

  it("asks its question", () => {
    wrapper = mount(<Confirm open title="Remove the tea?" />);
    expect(wrapper.find(".title").text()).toBe("Remove the tea?");
  });

  it("reports a yes", () => {
    const onAnswer = jest.fn();
    wrapper = mount(<Confirm open title="Remove the tea?" onAnswer={onAnswer} />);
    // The dangerous button is the one that agrees.
    wrapper.find(".danger").simulate("click");
    expect(onAnswer).toHaveBeenCalledWith(true);
  });
});
