import React from "react";
import Title from "./Title";
import { mountFramed } from "./testing";

it("fits a frame", () => {
  expect(
    mountFramed(<Title text="Tea" />)
      .find("h1")
      .text(),
  ).toBe("Tea");
});
