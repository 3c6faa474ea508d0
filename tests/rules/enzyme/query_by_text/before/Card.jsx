import React from "react";

export default function Card() {
  return (
    <div className="card">
      <span className="owner">Ada</span>
      <span className="price" data-testid="price">
        3.50
      </span>
      <span className="note">Fresh</span>
    </div>
  );
}
