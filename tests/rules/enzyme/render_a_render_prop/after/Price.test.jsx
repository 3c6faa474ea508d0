import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Price from "./Price";
import { propsOf, withStubs } from "./componentHelpers";

it("converts", () => {
  render(withStubs(<Price euros={3} />, ["Rates"]));
  render(<>{propsOf(screen.getByTestId("Rates")).children(2)}</>);
  expect(screen.getByRole("status")).toHaveTextContent(/^6$/);
});

it("converts again", () => {
  render(withStubs(<Price euros={3} />, ["Rates"]));
  const renderAt = (...args) => render(<>{propsOf(screen.getByTestId("Rates")).children(...args)}</>);
  renderAt(3);
  expect(screen.getByRole("status")).toHaveTextContent(/^9$/);
});
