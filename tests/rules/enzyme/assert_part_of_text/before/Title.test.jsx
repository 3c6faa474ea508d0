import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

it("mentions tea", () => {
  expect(
    mount(<Title text="Green tea" />)
      .find("h1")
      .text(),
  ).toContain("tea");
});
