import React from "react";
import { mount } from "enzyme";
import Article from "./Article";

it("has a subtitle", () => {
  expect(
    mount(<Article />)
      .find("h2")
      .text(),
  ).toBe("Origins");
});
