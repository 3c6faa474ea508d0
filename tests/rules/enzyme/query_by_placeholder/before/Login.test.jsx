import React from "react";
import { mount } from "enzyme";
import Login from "./Login";

it("asks for a code", () => {
  expect(
    mount(<Login />)
      .find(".code")
      .exists(),
  ).toBe(true);
});
