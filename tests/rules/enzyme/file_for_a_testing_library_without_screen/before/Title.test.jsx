import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

it("shows its text", () => {
  expect(
    mount(<Title text="Tea" />)
      .find("h1")
      .text(),
  ).toBe("Tea");
});
