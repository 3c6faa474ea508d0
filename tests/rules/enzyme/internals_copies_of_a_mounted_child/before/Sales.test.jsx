import React from "react";
import { mount } from "enzyme";
import Sales from "./Sales";
import { Dot, Plot } from "./parts";

let wrapper;

beforeEach(() => {
  wrapper = mount(<Sales rows={[4, 5]} />);
});

it("plots each row", () => {
  const plot = wrapper.find(Plot);
  expect(plot.prop("smooth")).toEqual({ by: 2 });
  expect(wrapper.find(Dot)).toHaveLength(2);
  expect(wrapper.find(Dot).at(1).props().at).toEqual([5]);
});
