import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import List from "./List";

it("lists each item", () => {
  render(<List items={["Tea", "Jam"]} />);
  expect(screen.getAllByRole("listitem")).toHaveLength(2);
  expect(screen.getByRole("list")).toBeInTheDocument();
});
