import React from "react";

export default function Save({ busy, onSave }) {
  return (
    <button className={busy ? "save busy" : "save"} disabled={busy} onClick={onSave}>
      Save
    </button>
  );
}
