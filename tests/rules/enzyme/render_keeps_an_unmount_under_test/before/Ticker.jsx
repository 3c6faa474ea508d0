import React from "react";

export default function Ticker({ onStop }) {
  React.useLayoutEffect(() => onStop, [onStop]);
  return <h1>Running</h1>;
}
