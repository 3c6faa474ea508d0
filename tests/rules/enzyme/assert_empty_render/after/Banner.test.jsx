import React from "react";
import { render } from "@testing-library/react";
import "@testing-library/jest-dom";
import Banner from "./Banner";

it("renders nothing without text", () => {
  const { container } = render(<Banner />);
  expect(container).toBeEmptyDOMElement();
});
