import React from "react";

export default function Tracker() {
  return null;
}
