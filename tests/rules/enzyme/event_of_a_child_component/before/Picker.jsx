import React from "react";

export default function Picker({ onPick }) {
  return <button onClick={() => onPick("tea")}>Pick</button>;
}
