import React from "react";
import { render } from "@testing-library/react";
import Home from "./Home";
import Tracker from "./Tracker";
import { copiesOf } from "./componentHelpers";

jest.mock("./Tracker", () => jest.requireActual("./componentHelpers").withSpies(jest.requireActual("./Tracker"), ["default"]));

it("tracks the visit", () => {
  render(<Home />);
  expect(copiesOf(Tracker)).toHaveLength(1);
});
