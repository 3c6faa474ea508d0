import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

describe("a title", () => {
  const wrapper = mount(<Title text="Tea" />);

  it("has text", () => expect(wrapper.find("h1").text()).toBe("Tea"));
  it("has a class", () => expect(wrapper.find("h1").hasClass("title")).toBe(true));
});
