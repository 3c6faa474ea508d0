import React from "react";
import "@testing-library/jest-dom";
import Weight from "./Weight";
import { renderComponent } from "./componentHelpers";

it("shows its unit", () => {
  const { container } = renderComponent(<Weight />, { context: { unit: "kg" } });
  expect(container.querySelector("small")).toHaveTextContent(/^kg$/);
});
