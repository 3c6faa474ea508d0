import React, { useState } from "react";

export default function Cart({ items, error, onCheckout }) {
  const [coupon, setCoupon] = useState("");
  return (
    <section className="cart">
      <h2>Your cart</h2>
      {error && (
        <p className="error" role="alert">
          {error}
        </p>
      )}
      <ul>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
      <label>
        Coupon
        <input className="coupon" value={coupon} onChange={(event) => setCoupon(event.target.value)} />
      </label>
      <button className="clear" onClick={() => setCoupon("")}>
        Clear
      </button>
      <button className="checkout" disabled={items.length === 0} onClick={() => onCheckout(coupon)}>
        Check out
      </button>
    </section>
  );
}
