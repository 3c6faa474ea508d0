import React from "react";
import { mount } from "enzyme";
import Badge from "./Badge";

it("looks as it did", () => {
  expect(mount(<Badge size="`7`" />)).toMatchSnapshot();
});
