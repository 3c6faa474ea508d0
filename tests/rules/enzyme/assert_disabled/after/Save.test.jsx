import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Save from "./Save";

it("is disabled while busy", () => {
  render(<Save busy />);
  expect(screen.getByRole("button", { name: "Save" })).toBeDisabled();
});
