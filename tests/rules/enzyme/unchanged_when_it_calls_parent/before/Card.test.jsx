import React from "react";
import { mount } from "enzyme";
import Card from "./Card";

it("keeps the price in the card", () => {
  const wrapper = mount(<Card />);
  const price = wrapper.find(".price");
  expect(price.parent().hasClass("card")).toBe(true);
});
