import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

let mounted;
const title = () => {
  if (!mounted) {
    mounted = mount(<Title text="Tea" />);
  }
  return mounted;
};

it("shows its text", () => {
  expect(title().find("h1").text()).toBe("Tea");
  expect(title().find("h1").hasClass("title")).toBe(true);
});
