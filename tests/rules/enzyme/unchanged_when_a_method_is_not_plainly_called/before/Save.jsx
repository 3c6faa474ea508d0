import React from "react";

export default function Save({ onSave }) {
  return <button onClick={onSave}>Save</button>;
}
