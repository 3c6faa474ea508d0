import React from "react";

export default ({ left }) => <p>{left ? `${left} left` : "Sold out"}</p>;
