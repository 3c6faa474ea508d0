import React from "react";
import { mount } from "enzyme";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import List from "./List";

let wrapper;
const mountList = () => {
  wrapper = mount(<List items={["Tea"]} />);
};

const renderList = () => {
  render(<List items={["Tea"]} />);
};

it("has an item", () => {
  renderList();
  expect(screen.getByRole("listitem")).toBeInTheDocument();
});
it("keys its item", () => {
  mountList();
  expect(wrapper.find("li").getElements()[0].key).toBe("Tea");
});
