import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

it("has its props", () => {
  expect(mount(<Title text="Tea" level={2} />).prop("level")).toBe(2);
});
