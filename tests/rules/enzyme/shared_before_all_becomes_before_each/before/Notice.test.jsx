import React from "react";
import { mount } from "enzyme";
import Notice from "./Notice";

describe("without an error", () => {
  let wrapper;
  beforeAll(() => {
    wrapper = mount(<Notice />);
  });
  it("has no alert", () => expect(wrapper.find(".error").exists()).toBe(false));
  it("has no button", () => expect(wrapper.find("button").length).toBe(0));
});
