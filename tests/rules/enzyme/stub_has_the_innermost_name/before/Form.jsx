import React from "react";

export const Hint = React.memo(function Hint() {
  return null;
});

export default function Form({ onEdit, hint }) {
  return (
    <form>
      <input name="email" onChange={({ target }) => onEdit(target.name, target.value)} />
      {hint && <Hint tone="calm" />}
    </form>
  );
}
