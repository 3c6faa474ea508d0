import React from "react";
import { Dot, Plot } from "./parts";

export default ({ rows }) => (
  <main>
    <Plot smooth={{ by: 2 }} />
    {rows.map((row) => (
      <Dot key={row} at={[row]} />
    ))}
  </main>
);
