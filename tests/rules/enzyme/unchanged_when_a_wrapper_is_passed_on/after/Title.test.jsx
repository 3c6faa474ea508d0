import React from "react";
import { act, render, screen } from "@testing-library/react";
import Title from "./Title";

it("can be inspected", () => {
  const inspect = jest.fn();
  render(<Title text="Tea" />);
  act(() => {
    inspect(screen.getAllByRole("heading", { level: 1 }));
  });
  expect(inspect).toHaveBeenCalled();
});
