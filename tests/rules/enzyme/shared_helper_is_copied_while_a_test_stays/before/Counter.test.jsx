import React from "react";
import { mount } from "enzyme";
import Counter from "./Counter";

const counter = () => mount(<Counter start={2} />);

describe("Counter", () => {
  let wrapper;
  afterEach(() => wrapper.unmount());

  it("starts where it is told", () => {
    wrapper = counter();
    expect(wrapper.find("output").text()).toBe("2");
  });

  it("has no key", () => {
    wrapper = counter();
    expect(wrapper.find("button").getElements()[0].key).toBe(null);
  });
});
