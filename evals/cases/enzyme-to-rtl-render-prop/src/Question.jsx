import React from "react";
import Toggle from "./Toggle";

export default function Question({ id, title, answer, onOpen = () => {} }) {
  return (
    <Toggle
      render={(open, toggle) => (
        <section>
          <button
            aria-expanded={open}
            onClick={() => {
              if (!open) onOpen(id);
              toggle();
            }}
          >
            {title}
          </button>
          {open && <p>{answer}</p>}
        </section>
      )}
    />
  );
}
