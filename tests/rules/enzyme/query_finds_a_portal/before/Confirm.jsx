import React from "react";
import { createPortal } from "react-dom";

export default function Confirm({ open, title, onAnswer }) {
  if (!open) return null;
  return createPortal(
    <div className="confirm" role="dialog">
      <h2 className="title">{title}</h2>
      <button onClick={() => onAnswer(false)}>Keep</button>
      <button className="danger" onClick={() => onAnswer(true)}>
        Remove
      </button>
    </div>,
    document.body,
  );
}
