import React from "react";
import { shallow } from "enzyme";
import Weight from "./Weight";

it("shows its unit", () => {
  expect(
    shallow(<Weight />, { context: { unit: "kg" } })
      .find("small")
      .text(),
  ).toBe("kg");
});
