import React from "react";
import { render } from "@testing-library/react";
import Sales from "./Sales";
import { Dot, Plot } from "./parts";
import { copiesOf, latestCopyOf } from "./componentHelpers";

jest.mock("./parts", () => jest.requireActual("./componentHelpers").withSpies(jest.requireActual("./parts"), ["Dot", "Plot"]));

beforeEach(() => {
  render(<Sales rows={[4, 5]} />);
});

it("plots each row", () => {
  expect(latestCopyOf(Plot).props.smooth).toEqual({ by: 2 });
  expect(copiesOf(Dot)).toHaveLength(2);
  expect(copiesOf(Dot)[1].props.at).toEqual([5]);
});
