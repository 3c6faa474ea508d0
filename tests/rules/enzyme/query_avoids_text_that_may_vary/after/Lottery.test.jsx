import React from "react";
import { fireEvent, render } from "@testing-library/react";
import Lottery from "./Lottery";

it("can be picked", () => {
  const onPick = jest.fn();
  const { container } = render(<Lottery onPick={onPick} />);
  fireEvent.click(container.querySelector(".drawn"));
  expect(onPick).toHaveBeenCalled();
});
