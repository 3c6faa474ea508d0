import React from "react";
import Badge from "./Badge";

export default function Inbox({ unread }) {
  return (
    <p>
      Inbox <Badge size={unread} tone="calm" />
    </p>
  );
}
