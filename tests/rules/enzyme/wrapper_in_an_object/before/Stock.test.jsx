import React from "react";
import { mount } from "enzyme";
import Stock from "./Stock";

const page = {};

function setUp(left) {
  return { left, wrapper: mount(<Stock left={left} />) };
}

it("counts", () => {
  page.wrapper = mount(<Stock left={4} />);
  page.notes = page.wrapper.find("p");
  expect(page.notes).toHaveLength(1);
  expect(page.notes.first().text()).toBe("4 left");
});

it("sells out", async () => {
  const { left, wrapper } = await setUp(0);
  expect(wrapper.find("p").text()).toBe(left ? "" : "Sold out");
});
