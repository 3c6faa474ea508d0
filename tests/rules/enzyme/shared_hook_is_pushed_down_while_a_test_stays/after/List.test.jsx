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
  return expect(screen.getByRole("listitem")).toBeInTheDocument();
});
it("keys its item", () => {
  mountList();
  return expect(wrapper.find("li").key()).toBe("Tea");
});
