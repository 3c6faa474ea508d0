import React from "react";
import { act, render, screen } from "@testing-library/react";
import { Simulate } from "react-dom/test-utils";
import Search from "./Search";

it("reports a change", () => {
  const onSearch = jest.fn();
  render(<Search query="tea" onSearch={onSearch} />);
  act(() => {
    Simulate.change(screen.getByRole("textbox"));
  });
  expect(onSearch).toHaveBeenCalledWith("tea");
});
