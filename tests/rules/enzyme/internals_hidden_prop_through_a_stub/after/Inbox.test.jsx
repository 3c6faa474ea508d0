import React from "react";
import { render, screen } from "@testing-library/react";
import Inbox from "./Inbox";
import { propsOf, withStubs } from "./componentHelpers";

it("has a calm badge", () => {
  render(withStubs(<Inbox unread={4} />, ["Badge"]));
  expect(propsOf(screen.getByTestId("Badge")).tone).toBe("calm");
});
