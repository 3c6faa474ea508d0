import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Link from "./Link";

it("points at its target", () => {
  render(<Link to="/help" />);
  expect(screen.getByRole("link", { name: "Help" })).toHaveAttribute("href", "/help");
});
