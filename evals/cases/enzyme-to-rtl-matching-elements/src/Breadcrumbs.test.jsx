import React from "react";
import { mount } from "enzyme";
import Breadcrumbs from "./Breadcrumbs";

const pages = [
  { title: "Garden", url: "/garden" },
  { title: "Spades", url: "/garden/spades" },
];

it("has an item for each page", () => {
  const wrapper = mount(<Breadcrumbs pages={pages} />);
  expect(wrapper.find("li")).toHaveLength(2);
});

it("links to the pages above", () => {
  const wrapper = mount(<Breadcrumbs pages={pages} />);
  expect(wrapper.containsMatchingElement(<a href="/garden">Garden</a>)).toBe(true);
});

it("marks the current page, and does not link to it", () => {
  const wrapper = mount(<Breadcrumbs pages={pages} />);
  expect(wrapper.containsMatchingElement(<b aria-current="page">Spades</b>)).toBe(true);
  expect(wrapper.containsMatchingElement(<a>Spades</a>)).toBe(false);
});
