import React from "react";
import { render } from "@testing-library/react";
import "@testing-library/jest-dom";
import Card from "./Card";

it("has a note", () => {
  const { container } = render(<Card />);
  expect(container.querySelector(".note")).toHaveTextContent(/^Fresh$/);
});
