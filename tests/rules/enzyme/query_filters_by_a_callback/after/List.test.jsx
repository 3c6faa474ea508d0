import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import List from "./List";

it("lists no empty item", () => {
  render(<List items={["Tea", "Jam"]} />);
  expect(screen.getAllByRole("listitem")).toHaveLength(2);
  expect(screen.getAllByRole("listitem").find((item) => item.textContent === "") || null).not.toBeInTheDocument();
});
