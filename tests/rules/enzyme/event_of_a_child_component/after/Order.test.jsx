import React from "react";
import { act, render } from "@testing-library/react";
import Order from "./Order";
import Picker from "./Picker";

jest.mock("./Picker", () => {
  const actual = jest.requireActual("./Picker");
  const spy = Object.assign(jest.fn(actual.default), actual.default, { displayName: "Picker" });
  return Object.assign({ __esModule: true }, actual, { default: spy });
});

const latestPropsOf = (Component) => Component.mock.calls.slice(-1)[0][0];

it("orders what is picked", () => {
  Picker.mockClear();
  const onOrder = jest.fn();
  render(<Order onOrder={onOrder} />);
  act(() => { latestPropsOf(Picker).onPick("coffee"); });
  expect(onOrder).toHaveBeenCalledWith({ drink: "coffee" });
});
