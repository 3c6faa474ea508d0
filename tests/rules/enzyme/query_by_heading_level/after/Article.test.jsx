import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Article from "./Article";

it("has a subtitle", () => {
  render(<Article />);
  expect(screen.getByRole("heading", { level: 2 })).toHaveTextContent(/^Origins$/);
});
