import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Counter from "./Counter";

it("counts by key", () => {
  const { container } = render(<Counter start={1} />);
  fireEvent.keyDown(screen.getByRole("button", { name: "More" }), { keyCode: 38 });
  expect(container.querySelector("form")).toHaveClass("many");
});
