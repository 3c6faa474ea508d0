import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Notice from "./Notice";

describe("without an error", () => {
  beforeEach(() => {
    render(<Notice />);
  });
  it("has no alert", () => expect(document.querySelector(".error")).not.toBeInTheDocument());
  it("has no button", () => expect(screen.queryByRole("button")).not.toBeInTheDocument());
});
