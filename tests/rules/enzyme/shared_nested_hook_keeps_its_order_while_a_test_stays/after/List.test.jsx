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

describe("after a change", () => {
  const setUp = () => {
    wrapper.setProps({ items: ["Jam"] });
  };

  it("keys its item", () => {
    mountList();
    setUp();
    expect(wrapper.find("li").getElements()[0].key).toBe("Jam");
  });
});
