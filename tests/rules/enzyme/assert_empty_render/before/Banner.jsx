import React from "react";

export default function Banner({ text }) {
  return text ? <aside className="banner">{text}</aside> : null;
}
