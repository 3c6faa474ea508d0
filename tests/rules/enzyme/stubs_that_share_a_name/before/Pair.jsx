import React from "react";

const named = (Component) => Object.assign(Component, { displayName: "Part" });
export const Left = named(() => null);
export const Right = named(() => null);

export default () => (
  <div>
    <Left width={[1]} />
    <Right width={[2]} />
  </div>
);
