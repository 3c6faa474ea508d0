import React from "react";

export default function Login() {
  return (
    <form>
      <label>
        Name
        <input className="name" />
      </label>
      <label>
        Password
        <input className="secret" type="password" />
      </label>
      <input className="code" type="password" placeholder="Code" />
    </form>
  );
}
