import React from "react";
import Inbox from "./Inbox";
import { screen } from "@testing-library/react";
import { propsOf, renderComponent, withStubs } from "./componentHelpers";

it("has a calm badge", () => {
  renderComponent(withStubs(<Inbox />, ["Badge"], { opened: ["InboxBase"] }), { context: { store: { unread: 4 } } });
  expect(propsOf(screen.getByTestId("Badge"))).toEqual({ size: 4, tone: "calm" });
});
