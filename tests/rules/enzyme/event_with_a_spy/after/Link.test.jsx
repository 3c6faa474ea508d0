import React from "react";
import { createEvent, fireEvent, render, screen } from "@testing-library/react";
import Link from "./Link";

it("stays on the page", () => {
  const event = { preventDefault: jest.fn() };
  render(<Link to="/help" />);
  const target = screen.getByRole("link", { name: "Help" });
  fireEvent(target, Object.assign(createEvent.click(target), { preventDefault: event.preventDefault }));
  expect(event.preventDefault).toHaveBeenCalled();
});
