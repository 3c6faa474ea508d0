import React from "react";

export default ({ load }) => {
  const [title, setTitle] = React.useState("");
  React.useEffect(() => void load().then(setTitle), [load]);
  return title && <h2>{title}</h2>;
};
