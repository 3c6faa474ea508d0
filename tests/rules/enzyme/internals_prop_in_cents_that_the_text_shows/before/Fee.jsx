import React from "react";

export const Amount = ({ cents }) => <b>{`$${(cents / 100).toFixed(2)}`}</b>;

export default function Fee({ letters }) {
  return (
    <p>
      Fee: <Amount cents={letters * 35} />
    </p>
  );
}
