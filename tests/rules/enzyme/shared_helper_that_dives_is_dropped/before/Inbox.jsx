import React from "react";
import Badge from "./Badge";

export function InboxBase({ unread }) {
  return (
    <p>
      Inbox <Badge size={unread} tone="calm" />
    </p>
  );
}

export default function Inbox(props, { store }) {
  return <InboxBase unread={store.unread} />;
}
Inbox.contextTypes = { store: () => null };
