import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Title from "./Title";

it("renders", () => {
  render(<Title text="Tea" />);
  expect(screen.getByRole("heading", { level: 1 })).toBeInTheDocument();
});

it("shows its text", () => {
  render(<Title text="Tea" />);
  expect(screen.getByRole("heading")).toHaveTextContent(/^Tea$/);
});
