import React from "react";
import { act, render, screen } from "@testing-library/react";
import Order from "./Order";
import { propsOf, withStubs } from "./componentHelpers";

it("orders what is picked", () => {
  const onOrder = jest.fn();
  render(withStubs(<Order onOrder={onOrder} />, ["Picker"]));
  act(() => {
    propsOf(screen.getByTestId("Picker")).onPick("coffee");
  });
  expect(onOrder).toHaveBeenCalledWith({ drink: "coffee" });
});
