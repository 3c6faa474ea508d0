import React from "react";
import { render, screen } from "@testing-library/react";
import List from "./List";

it("shows each item", () => {
  const items = ["Tea", "Jam"];
  render(<List items={items} />);
  const rows = screen.getAllByRole("listitem");
  rows.forEach((row, index) => {
    expect(row.textContent).toBe(items[index]);
  });
});
