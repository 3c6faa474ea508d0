import React from "react";

export default function Switch({ on = false, onSwitch }) {
  return <input type="checkbox" checked={on} onChange={(event) => onSwitch(event.target.checked)} />;
}
