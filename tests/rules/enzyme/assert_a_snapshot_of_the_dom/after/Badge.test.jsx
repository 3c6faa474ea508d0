import React from "react";
import { render } from "@testing-library/react";
import Badge from "./Badge";

it("looks as it did", () => {
  const { container } = render(<Badge size="`7`" />);
  expect(container).toMatchSnapshot();
});
