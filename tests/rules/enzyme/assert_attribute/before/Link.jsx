import React from "react";

export default function Link({ to }) {
  return (
    <a href={to} onClick={(event) => event.preventDefault()}>
      Help
    </a>
  );
}
