import React from "react";
import { mount } from "enzyme";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Counter from "./Counter";

const counter = () => mount(<Counter start={2} />);

const renderCounter = () => render(<Counter start={2} />);

describe("Counter", () => {
  let wrapper;
  afterEach(() => { if (wrapper && wrapper.exists()) wrapper.unmount(); });

  it("starts where it is told", () => {
    renderCounter();
    expect(screen.getByRole("status")).toHaveTextContent(/^2$/);
  });

  it("has no key", () => {
    wrapper = counter();
    expect(wrapper.find("button").getElements()[0].key).toBe(null);
  });
});
