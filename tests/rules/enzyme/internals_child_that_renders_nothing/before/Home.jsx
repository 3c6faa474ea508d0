import React from "react";
import Tracker from "./Tracker";

export default function Home() {
  return (
    <main>
      <Tracker />
    </main>
  );
}
