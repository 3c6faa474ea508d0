import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Notice from "./Notice";

it("shows an error", () => {
  render(<Notice error="Late" />);
  expect(screen.getByRole("alert")).toBeInTheDocument();
});

it("is quiet otherwise", () => {
  render(<Notice />);
  expect(screen.queryByRole("alert")).not.toBeInTheDocument();
});
