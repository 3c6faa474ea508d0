import React from "react";
import Badge from "./Badge";
import Inbox, { InboxBase } from "./Inbox";
import { shallowUntil } from "./testing";

it("has a calm badge", () => {
  const wrapper = shallowUntil(<Inbox />, InboxBase, { options: { context: { store: { unread: 4 } } } });
  expect(wrapper.find(Badge).props()).toEqual({ size: 4, tone: "calm" });
});
