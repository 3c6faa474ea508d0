import React from "react";
import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import Like from "./Like";

it("likes", async () => {
  const onLike = jest.fn();
  render(<Like onLike={onLike} />);
  await userEvent.click(screen.getByRole("button", { name: "Like" }));
  expect(onLike).toHaveBeenCalledTimes(1);
});
