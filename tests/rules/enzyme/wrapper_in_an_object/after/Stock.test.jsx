import React from "react";
import { render } from "@testing-library/react";
import "@testing-library/jest-dom";
import Stock from "./Stock";

const page = {};

function setUp(left) {
  return { left, wrapper: render(<Stock left={left} />) };
}

it("counts", () => {
  page.wrapper = render(<Stock left={4} />);
  page.notes = Array.from(page.wrapper.container.querySelectorAll("p"));
  expect(page.notes).toHaveLength(1);
  expect(page.notes[0]).toHaveTextContent(/^4 left$/);
});

it("sells out", async () => {
  const { left, wrapper } = await setUp(0);
  expect(wrapper.container.querySelector("p").textContent).toBe(left ? "" : "Sold out");
});
