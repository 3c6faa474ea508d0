import React from "react";

export default function Choice({ onAnswer }) {
  return (
    <div className="choice">
      <button className="no" onClick={() => onAnswer(false)}>
        Keep
      </button>
      <button className="yes" onClick={() => onAnswer(true)}>
        Remove
      </button>
    </div>
  );
}
