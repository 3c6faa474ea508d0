import React from "react";
import { render } from "@testing-library/react";
import Ticker from "./Ticker";

it("stops when unmounted", () => {
  const onStop = jest.fn();
  const { unmount } = render(<Ticker onStop={onStop} />);
  unmount();
  expect(onStop).toHaveBeenCalled();
});
