import React from "react";
import { mount } from "enzyme";
import List from "./List";

it("keys its items", () => {
  expect(
    mount(<List items={["Tea"]} />)
      .find("li")
      .getElements()[0].key,
  ).toBe("Tea");
});
