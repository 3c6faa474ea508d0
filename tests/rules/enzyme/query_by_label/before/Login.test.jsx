import React from "react";
import { mount } from "enzyme";
import Login from "./Login";

it("asks for a password", () => {
  expect(
    mount(<Login />)
      .find(".secret")
      .exists(),
  ).toBe(true);
});
