import React from "react";

export default function Notice({ error }) {
  return (
    <div>
      {error && (
        <p className="error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
