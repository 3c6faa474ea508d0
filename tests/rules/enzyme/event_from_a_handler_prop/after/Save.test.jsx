import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import Save from "./Save";

it("saves", () => {
  const onSave = jest.fn();
  render(<Save onSave={onSave} />);
  fireEvent.click(screen.getByRole("button", { name: "Save" }));
  expect(onSave).toHaveBeenCalledTimes(1);
});
