import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Title from "./Title";

it("mentions tea", () => {
  render(<Title text="Green tea" />);
  expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent("tea");
});
