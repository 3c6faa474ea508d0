import React from "react";
import { mount } from "enzyme";
import Link from "./Link";

it("points at its target", () => {
  expect(
    mount(<Link to="/help" />)
      .find("a")
      .props().href,
  ).toBe("/help");
});
