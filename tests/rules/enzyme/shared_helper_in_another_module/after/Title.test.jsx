import React from "react";
import Title from "./Title";
import { renderFramed } from "./testing";
import { screen } from "@testing-library/react";
import "@testing-library/jest-dom";

it("fits a frame", () => {
  renderFramed(<Title text="Tea" />);
  expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent(/^Tea$/);
});
