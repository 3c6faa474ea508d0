import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Title from "./Title";

it("has a heading", () => {
  render(<Title text="Tea" />);
  expect(screen.getByRole("heading", { name: "Tea", level: 1 })).toBeInTheDocument();
});
