import React from "react";
import Counter from "./Counter";

export default function Scoreboard() {
  return (
    <section>
      <Counter start={3} />
    </section>
  );
}
