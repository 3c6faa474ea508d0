import React from "react";
import { mount } from "enzyme";
import Search from "./Search";

it("shows the query", () => {
  expect(
    mount(<Search query="tea" />)
      .find("input")
      .prop("value"),
  ).toBe("tea");
});
