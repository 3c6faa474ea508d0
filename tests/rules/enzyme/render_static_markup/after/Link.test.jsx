import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Link from "./Link";

it("links to help", () => {
  render(<Link to="/help" />);
  expect(screen.getByRole("link", { name: "Help" })).toHaveAttribute("href", "/help");
});
