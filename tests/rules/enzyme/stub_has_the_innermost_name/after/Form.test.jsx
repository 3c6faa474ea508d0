import React from "react";
import { fireEvent, render, screen } from "@testing-library/react";
import Form from "./Form";
import { propsOf, withStubs } from "./componentHelpers";

it("has a calm hint", () => {
  render(withStubs(<Form hint />, ["Hint"]));
  expect(propsOf(screen.getByTestId("Hint")).tone).toBe("calm");
});

it("reports an edit", () => {
  const onEdit = jest.fn();
  render(<Form onEdit={onEdit} />);
  fireEvent.change(screen.getByRole("textbox"), { target: { value: "a" } });
  expect(onEdit).toHaveBeenCalledWith("email", "a");
});
