import React from "react";
import { shallow } from "enzyme";
import Fee, { Amount } from "./Fee";

it("charges by the letter", () => {
  expect(
    shallow(<Fee letters={2} />)
      .find(Amount)
      .prop("cents"),
  ).toBe(70);
});
