import React from "react";
import { mount } from "enzyme";
import Title from "./Title";

it("renders a heading", () => {
  expect(mount(<Title text="Tea" />).html()).toBe('<h1 class="title">Tea</h1>');
});
