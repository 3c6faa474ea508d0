import React from "react";
import { render } from "@testing-library/react";
import Pair, { Left, Right } from "./Pair";
import { propsOf, stubsOf, withStubs } from "./componentHelpers";

it("gives the right side more room", () => {
  render(withStubs(<Pair />, ["Part"]));
  expect(propsOf(stubsOf(Left)[0]).width).toEqual([1]);
  expect(propsOf(stubsOf(Right)[0]).width).toEqual([2]);
});
