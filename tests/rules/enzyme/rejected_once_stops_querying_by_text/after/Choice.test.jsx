import React from "react";
import { fireEvent, render } from "@testing-library/react";
import Choice from "./Choice";

it("reports a yes", () => {
  const onAnswer = jest.fn();
  const { container } = render(<Choice onAnswer={onAnswer} />);
  fireEvent.click(container.querySelector(".yes"));
  expect(onAnswer).toHaveBeenCalledWith(true);
});
