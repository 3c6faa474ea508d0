import React from "react";

export default function Weight(props, context) {
  return <small>{context.unit}</small>;
}
Weight.contextTypes = { unit: () => null };
