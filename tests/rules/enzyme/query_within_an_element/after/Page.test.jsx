import React from "react";
import { render, screen, within } from "@testing-library/react";
import "@testing-library/jest-dom";
import Page from "./Page";

it("links to the terms", () => {
  render(<Page />);
  expect(within(screen.getByRole("contentinfo")).getByRole("link")).toHaveTextContent(/^Terms$/);
});
