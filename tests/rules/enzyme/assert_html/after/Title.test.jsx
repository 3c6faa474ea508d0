import React from "react";
import { render } from "@testing-library/react";
import Title from "./Title";

it("renders a heading", () => {
  const { container } = render(<Title text="Tea" />);
  expect(container.innerHTML).toBe('<h1 class="title">Tea</h1>');
});
