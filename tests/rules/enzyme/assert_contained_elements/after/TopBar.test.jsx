import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import TopBar, { Badge } from "./TopBar";
import { propsOf, stubsOf, withStubs } from "./componentHelpers";

it("has the inbox", () => {
  const { container } = render(withStubs(<TopBar user="Ada" />, ["Badge", "Menu"]));
  expect(stubsOf(Badge, container).map(propsOf)).toContainEqual(expect.objectContaining({ folder: "inbox" }));
  expect(screen.getByRole("heading", { level: 1 }).outerHTML).toBe("<h1>Hello, Ada</h1>");
  expect(container).not.toContainHTML("<h1>Hello, Bob</h1>");
});
