import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import Choice from "./Choice";

it("reports a yes", () => {
  const onAnswer = jest.fn();
  render(<Choice onAnswer={onAnswer} />);
  fireEvent.click(screen.getByRole("button", { name: "Remove" }));
  expect(onAnswer).toHaveBeenCalledWith(true);
});
