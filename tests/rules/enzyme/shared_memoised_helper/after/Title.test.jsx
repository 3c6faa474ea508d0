import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Title from "./Title";

const title = () => {
  return render(<Title text="Tea" />);
};

it("shows its text", () => {
  title();
  expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent(/^Tea$/);
  expect(screen.getByRole("heading", { name: "Tea", level: 1 })).toHaveClass("title");
});
