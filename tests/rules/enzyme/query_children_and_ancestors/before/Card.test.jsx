import React from "react";
import { mount } from "enzyme";
import Card from "./Card";

it("lays out three parts", () => {
  const wrapper = mount(<Card />);
  expect(wrapper.find(".card").children()).toHaveLength(3);
  expect(wrapper.find(".card").childAt(0).text()).toBe("Ada");
  expect(wrapper.find(".price").closest("div").hasClass("card")).toBe(true);
});
