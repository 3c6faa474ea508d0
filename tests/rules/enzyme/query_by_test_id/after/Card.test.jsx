import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Card from "./Card";

it("shows its price", () => {
  render(<Card />);
  expect(screen.getByTestId("price")).toHaveTextContent(/^3\.50$/);
});
