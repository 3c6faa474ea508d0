import React from "react";
import { mount } from "enzyme";
import List from "./List";

let wrapper;

beforeEach(() => {
  wrapper = mount(<List items={["Tea"]} />);
});

it("has an item", () => {
  expect(wrapper.find("li")).toHaveLength(1);
});

describe("after a change", () => {
  beforeEach(() => {
    wrapper.setProps({ items: ["Jam"] });
  });

  it("keys its item", () => {
    expect(wrapper.find("li").getElements()[0].key).toBe("Jam");
  });
});
