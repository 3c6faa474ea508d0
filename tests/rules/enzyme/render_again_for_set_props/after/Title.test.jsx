import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Title from "./Title";

it("follows its text", () => {
  const { rerender } = render(<Title text="Tea" />);
  rerender(<Title text="Jam" />);
  expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent(/^Jam$/);
});
