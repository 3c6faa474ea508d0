import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Login from "./Login";

it("asks for a code", () => {
  render(<Login />);
  expect(screen.getByPlaceholderText("Code")).toBeInTheDocument();
});
