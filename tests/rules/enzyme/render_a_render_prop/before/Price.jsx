import React from "react";

export const Rates = ({ children }) => null;

export default ({ euros }) => <Rates>{(rate) => <output>{euros * rate}</output>}</Rates>;
