import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import TopBar from "./TopBar";
import { withStubs } from "./componentHelpers";

it("greets", () => {
  render(withStubs(<TopBar user="Ada" />, ["Badge", "Menu"]));
  expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent(/^Hello, Ada$/);
});
