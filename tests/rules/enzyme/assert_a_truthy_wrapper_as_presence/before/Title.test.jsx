import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

it("has a heading", () => {
  expect(mount(<Title text="Tea" />).find("h1")).toBeTruthy();
});
