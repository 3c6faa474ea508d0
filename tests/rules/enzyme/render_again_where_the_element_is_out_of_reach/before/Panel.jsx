import React from "react";

export default ({ open }) => <section>{open && <p>Body</p>}</section>;
