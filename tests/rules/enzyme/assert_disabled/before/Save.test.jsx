import React from "react";
import { mount } from "enzyme";
import Save from "./Save";

it("is disabled while busy", () => {
  expect(
    mount(<Save busy />)
      .find("button")
      .prop("disabled"),
  ).toBe(true);
});
