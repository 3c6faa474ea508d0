import React from "react";
import { mount } from "enzyme";
import Notice from "./Notice";

it("seems to have an error", () => {
  expect(mount(<Notice />).find(".error")).toBeTruthy();
});
