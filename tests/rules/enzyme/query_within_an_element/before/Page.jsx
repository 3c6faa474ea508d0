import React from "react";

export default function Page() {
  return (
    <div>
      <nav>
        <a href="/">Home</a>
      </nav>
      <footer>
        <a href="/terms">Terms</a>
      </footer>
    </div>
  );
}
