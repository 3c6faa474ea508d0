import React from "react";
import { act, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Counter from "./Counter";

it("shows its state", () => {
  const ref = React.createRef();
  render(<Counter ref={ref} />);
  act(() => {
    ref.current.setState({ count: 5 });
  });
  expect(screen.getByRole("status")).toHaveTextContent(/^5$/);
});
