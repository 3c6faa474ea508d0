import React, { useState } from "react";

export default function Counter({ start = 0 }) {
  const [count, setCount] = useState(start);
  return (
    <div>
      <output>{count}</output>
      <button onClick={() => setCount(count + 1)}>Add one</button>
    </div>
  );
}
