import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Counter from "./Counter";

it.each([2, 3])("is many at %d", (start) => {
  const { container } = render(<Counter start={start} />);
  expect(container.firstChild).toHaveClass("many");
});

it.skip("has a button", () => {
  render(<Counter />);
  expect(screen.getByRole("button")).toBeInTheDocument();
});
