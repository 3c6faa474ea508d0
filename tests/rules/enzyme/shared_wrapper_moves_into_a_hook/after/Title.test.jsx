import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Title from "./Title";

describe("a title", () => {
  beforeEach(() => {
    render(<Title text="Tea" />);
  });

  it("has text", () => expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent(/^Tea$/));
  it("has a class", () => expect(screen.getByRole("heading", { name: "Tea", level: 1 })).toHaveClass("title"));
});
