import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import List from "./List";

it("keeps the order", () => {
  render(<List items={["Tea", "Jam", "Rye"]} />);
  expect(screen.getAllByRole("listitem")[0]).toHaveTextContent(/^Tea$/);
  expect(screen.getAllByRole("listitem")[1]).toHaveTextContent(/^Jam$/);
  expect(screen.getAllByRole("listitem").slice(-1)[0]).toHaveTextContent(/^Rye$/);
});
