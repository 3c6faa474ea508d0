import React from "react";
import { render, within } from "@testing-library/react";
import "@testing-library/jest-dom/extend-expect";
import Title from "./Title";

const screen = within(document.body);

it("shows its text", () => {
  render(<Title text="Tea" />);
  expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent(/^Tea$/);
});
