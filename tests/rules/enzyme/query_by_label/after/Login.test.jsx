import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Login from "./Login";

it("asks for a password", () => {
  render(<Login />);
  expect(screen.getByLabelText("Password")).toBeInTheDocument();
});
