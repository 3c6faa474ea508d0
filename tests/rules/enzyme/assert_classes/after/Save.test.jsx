import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Save from "./Save";

it("looks busy", () => {
  render(<Save busy />);
  const button = screen.getByRole("button");
  expect(button).toHaveClass("busy");
  expect(button).toHaveClass("save busy", { exact: true });
  expect(button.className.includes("save")).toBe(true);
});
