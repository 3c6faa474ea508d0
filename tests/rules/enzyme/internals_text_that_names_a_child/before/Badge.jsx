import React from "react";

export default function Badge({ size }) {
  return <output>{size}</output>;
}
