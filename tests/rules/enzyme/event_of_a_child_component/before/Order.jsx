import React from "react";
import Picker from "./Picker";

export default function Order({ onOrder }) {
  return (
    <div>
      <Picker onPick={(drink) => onOrder({ drink })} />
    </div>
  );
}
