import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Photo from "./Photo";

it("cleans the name", () => {
  const { container } = render(<Photo name="  Tea " />);
  expect(container.querySelector("figcaption").textContent).toBe("Tea");
});

it("always has a description and a place in the order", () => {
  render(<Photo name="Tea" alt="" />);
  expect(screen.getByRole("img")).toHaveAttribute("alt", expect.stringMatching(/./));
  expect(screen.getAllByRole("img").map((image) => parseFloat(image.getAttribute("tabindex")))).toEqual([0]);
});
