import React from "react";
import { mount } from "enzyme";
import Card from "./Card";

it("shows its price", () => {
  expect(
    mount(<Card />)
      .find(".price")
      .text(),
  ).toBe("3.50");
});
