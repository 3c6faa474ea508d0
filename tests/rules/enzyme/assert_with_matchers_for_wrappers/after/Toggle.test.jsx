import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Toggle from "./Toggle";
import "./matchers";

it("is on", () => {
  render(<Toggle on />);
  expect(screen.getByText("Light", { selector: "label" })).toHaveClass("on");
  expect(screen.getByRole("checkbox", { name: "Light" })).toHaveAttribute("name", "light");
  expect(screen.queryByRole("button")).not.toBeInTheDocument();
});
