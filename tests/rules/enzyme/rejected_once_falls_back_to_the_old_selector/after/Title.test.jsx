import React from "react";
import { render } from "@testing-library/react";
import "@testing-library/jest-dom";
import Title from "./Title";

it("shows its text", () => {
  const { container } = render(<Title text="Tea" />);
  expect(container.querySelector(".title")).toHaveTextContent(/^Tea$/);
});
