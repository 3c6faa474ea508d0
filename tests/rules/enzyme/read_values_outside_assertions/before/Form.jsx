import React from "react";

export default () => (
  <form>
    <input name="town" className="wide" defaultValue="Oslo" />
    <b>Help</b>
  </form>
);
