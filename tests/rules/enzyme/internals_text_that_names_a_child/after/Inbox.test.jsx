import React from "react";
import Inbox from "./Inbox";
import { renderComponent, textOf, withStubs } from "./componentHelpers";

it("has a label", () => {
  const view = renderComponent(withStubs(<Inbox unread={4} />, []));
  expect(textOf(view.output())).toBe("Inbox <Badge />");
});
