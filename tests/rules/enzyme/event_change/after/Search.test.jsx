import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import Search from "./Search";

it("reports a new query", () => {
  const onSearch = jest.fn();
  render(<Search query="" onSearch={onSearch} />);
  fireEvent.change(screen.getByRole("textbox"), { target: { value: "tea" } });
  expect(onSearch).toHaveBeenCalledWith("tea");
});
