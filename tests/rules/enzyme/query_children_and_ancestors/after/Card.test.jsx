import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Card from "./Card";

it("lays out three parts", () => {
  const { container } = render(<Card />);
  expect(container.querySelector(".card").childNodes).toHaveLength(3);
  expect(container.querySelector(".card").childNodes[0]).toHaveTextContent(/^Ada$/);
  expect(screen.getByText("3.50").closest("div")).toHaveClass("card");
});
