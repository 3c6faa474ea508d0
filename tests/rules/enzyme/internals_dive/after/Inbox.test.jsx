import React from "react";
import { render, screen } from "@testing-library/react";
import Inbox from "./Inbox";

it("has an output for a badge", () => {
  render(<Inbox unread={4} />);
  expect(screen.getByRole("status").localName).toBe("output");
});
