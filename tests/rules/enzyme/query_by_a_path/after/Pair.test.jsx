import React from "react";
import { render } from "@testing-library/react";
import "@testing-library/jest-dom";
import Pair from "./Pair";

it("has an empty half", () => {
  const { container } = render(<Pair />);
  expect(container.children[0].children[0]).toHaveTextContent(/^$/);
});
