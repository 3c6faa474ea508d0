import React from "react";

export default function Photo({ name, alt }) {
  return (
    <figure>
      <img alt={alt || "Photo"} tabIndex={0} />
      <figcaption>{name.trim()}</figcaption>
    </figure>
  );
}
