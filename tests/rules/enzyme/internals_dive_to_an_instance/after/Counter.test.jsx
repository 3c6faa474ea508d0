import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Counter from "./Counter";
import { latestRenderOf, withStubs } from "./componentHelpers";

it("steps", () => {
  render(withStubs(<Counter />, [], { opened: ["Counter"] }));
  fireEvent.click(screen.getByRole("button"));
  expect(latestRenderOf("Counter").instance.state.count).toBe(2);
  expect(screen.getByRole("button")).toHaveTextContent(/^2$/);
});
