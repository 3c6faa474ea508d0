import React from "react";
import { render } from "@testing-library/react";
import "@testing-library/jest-dom";
import Fee from "./Fee";

it("charges by the letter", () => {
  const { container } = render(<Fee letters={2} />);
  expect(container.querySelector("b")).toHaveTextContent(/^\$0\.70$/);
});
