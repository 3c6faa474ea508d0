import React from "react";

export const Theme = React.createContext("light");

export default () => <button>{React.useContext(Theme)}</button>;
