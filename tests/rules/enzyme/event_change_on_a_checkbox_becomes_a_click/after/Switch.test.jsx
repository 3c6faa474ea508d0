import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Switch from "./Switch";

it("switches", () => {
  const onSwitch = jest.fn();
  render(<Switch onSwitch={onSwitch} />);
  const box = screen.getByRole("checkbox");
  expect(box).not.toBeChecked();
  fireEvent.click(box);
  expect(onSwitch).toHaveBeenCalledWith(true);
});
