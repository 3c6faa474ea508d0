import React from "react";
import { act, render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import TopBar, { Badge } from "./TopBar";
import { elementOf, propsOf, withStubs } from "./componentHelpers";

it("has a badge for each folder", () => {
  const onLeave = jest.fn();
  render(withStubs(<TopBar onLeave={onLeave} />, ["Badge", "Menu"]));
  const badges = screen.getAllByTestId("Badge");
  expect(badges.map((badge) => propsOf(badge).folder)).toEqual(["inbox", "spam"]);
  expect(elementOf(badges[1]).key).toBe("spam");
  expect(badges.find((badge) => propsOf(badge).limits.most > 9) || null).not.toBeInTheDocument();
  expect(elementOf(screen.getByTestId("Menu").childNodes[0]).type).toBe(Badge);
  expect(propsOf(screen.getByRole("link")).onClick).toBe(onLeave);
});

it("closes", () => {
  const onLeave = jest.fn();
  render(withStubs(<TopBar onLeave={onLeave} />, ["Badge", "Menu"]));
  act(() => {
    propsOf(screen.getByTestId("Menu")).onClose(3);
  });
  expect(onLeave).toHaveBeenCalledWith(3);
});
