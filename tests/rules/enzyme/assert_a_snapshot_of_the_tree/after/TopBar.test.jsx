import React from "react";
import { render, screen } from "@testing-library/react";
import TopBar from "./TopBar";
import { elementOf, treeOf, withStubs } from "./componentHelpers";

it("renders", () => {
  render(withStubs(<TopBar user="Ada" />, ["Badge", "Menu"]));
  expect(treeOf(elementOf(screen.getByTestId("Menu")))).toMatchSnapshot();
});
