import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Confirm from "./Confirm";

describe("Confirm", () => {
  it("shows nothing while closed", () => {
    render(<Confirm title="Remove the tea?" />);
    expect(screen.queryByRole("heading")).not.toBeInTheDocument();
  });

  it("asks its question", () => {
    render(<Confirm open title="Remove the tea?" />);
    expect(screen.getByRole("heading")).toHaveTextContent(/^Remove the tea\?$/);
  });

  it("reports a yes", () => {
    const onAnswer = jest.fn();
    render(<Confirm open title="Remove the tea?" onAnswer={onAnswer} />);
    // The dangerous button is the one that agrees.
    fireEvent.click(screen.getByRole("button", { name: "Remove" }));
    expect(onAnswer).toHaveBeenCalledWith(true);
  });
});
