import React from "react";
import { mount } from "enzyme";
import Notice from "./Notice";

it("shows an error", () => {
  expect(
    mount(<Notice error="Late" />)
      .find(".error")
      .exists(),
  ).toBe(true);
});

it("is quiet otherwise", () => {
  expect(mount(<Notice />).exists(".error")).toBe(false);
});
