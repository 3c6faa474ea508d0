import React from "react";

export const Theme = React.createContext("light");

export default function Themed() {
  return <h1>{React.useContext(Theme)}</h1>;
}
