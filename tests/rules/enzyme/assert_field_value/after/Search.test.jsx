import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Search from "./Search";

it("shows the query", () => {
  render(<Search query="tea" />);
  expect(screen.getByRole("textbox")).toHaveValue("tea");
});
