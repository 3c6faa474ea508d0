import React from "react";
import { render } from "@testing-library/react";
import Home from "./Home";
import Tracker from "./Tracker";

jest.mock("./Tracker", () => {
  const actual = jest.requireActual("./Tracker");
  const spy = Object.assign(jest.fn(actual.default), actual.default, { displayName: "Tracker" });
  return Object.assign({ __esModule: true }, actual, { default: spy });
});

it("tracks the visit", () => {
  Tracker.mockClear();
  render(<Home />);
  expect(Tracker).toHaveBeenCalled();
});
