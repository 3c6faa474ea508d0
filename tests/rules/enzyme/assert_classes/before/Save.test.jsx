import React from "react";
import { mount } from "enzyme";
import Save from "./Save";

it("looks busy", () => {
  const button = mount(<Save busy />).find("button");
  expect(button.hasClass("busy")).toBe(true);
  expect(button.prop("className")).toBe("save busy");
  expect(button.prop("className").includes("save")).toBe(true);
});
