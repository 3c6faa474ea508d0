import React from "react";

const Half = ({ children }) => <div>{children}</div>;

export default function Pair() {
  return (
    <div>
      <Half />
      <div />
    </div>
  );
}
