import React from "react";
import { render, screen } from "@testing-library/react";
import List from "./List";

it("lists the items", () => {
  render(<List items={["Tea", "Jam"]} />);
  expect(screen.getAllByRole("listitem").map((item) => item.textContent)).toEqual(["Tea", "Jam"]);
});
