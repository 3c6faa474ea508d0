import React from "react";
import { mount } from "enzyme";
import Card from "./Card";

it("names its owner", () => {
  expect(
    mount(<Card />)
      .find(".owner")
      .exists(),
  ).toBe(true);
});
