import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Inbox from "./Inbox";

it("counts unread mail", () => {
  render(<Inbox unread={4} />);
  expect(screen.getByRole("status")).toHaveTextContent(/^4$/);
});
