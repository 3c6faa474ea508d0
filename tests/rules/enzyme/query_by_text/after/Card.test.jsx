import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Card from "./Card";

it("names its owner", () => {
  render(<Card />);
  expect(screen.getByText("Ada")).toBeInTheDocument();
});
