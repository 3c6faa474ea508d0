import React from "react";

const drawn = () => (Math.random() < 1 ? 7 : 0);

export default function Lottery({ onPick }) {
  return (
    <div>
      <button className="drawn" onClick={onPick}>
        Number {drawn()}
      </button>
      <button>Skip</button>
    </div>
  );
}
