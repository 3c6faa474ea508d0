import React from "react";
import { mount } from "enzyme";
import Banner from "./Banner";

it("renders nothing without text", () => {
  expect(mount(<Banner />).isEmptyRender()).toBe(true);
});
