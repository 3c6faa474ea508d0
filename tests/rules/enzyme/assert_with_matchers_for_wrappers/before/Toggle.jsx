import React from "react";

export default ({ on }) => (
  <label className={on ? "on" : "off"}>
    Light <input type="checkbox" name="light" checked={on} readOnly />
  </label>
);
