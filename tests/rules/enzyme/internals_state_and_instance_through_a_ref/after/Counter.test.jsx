import React from "react";
import { render } from "@testing-library/react";
import Counter from "./Counter";

it("keeps its count", () => {
  const ref = React.createRef();
  render(<Counter ref={ref} />);
  ref.current.add();
  expect(ref.current.state.count).toBe(1);
});
