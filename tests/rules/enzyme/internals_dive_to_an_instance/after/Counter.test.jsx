import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Counter from "./Counter";
import { latestRenderOf, withStubs } from "./componentHelpers";

it("steps", () => {
  render(withStubs(<Counter />, [], ["Counter"]));
  fireEvent.click(screen.getByRole("button", { name: "0" }));
  expect(latestRenderOf("Counter").instance.state.count).toBe(2);
  expect(screen.getByRole("button")).toHaveTextContent(/^2$/);
});
