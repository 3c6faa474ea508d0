import React from "react";

export default function Article() {
  return (
    <article>
      <h1>Tea</h1>
      <h2>Origins</h2>
    </article>
  );
}
