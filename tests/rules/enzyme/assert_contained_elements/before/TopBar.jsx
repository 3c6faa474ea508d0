import React from "react";

export const Badge = () => <i>{React.useContext(undefined).unread}</i>;
export const Menu = ({ children }) => <nav>{children}</nav>;
const Logo = () => <b>Shop</b>;

export default ({ user, onLeave }) => (
  <header>
    <Logo />
    <h1>Hello, {user}</h1>
    <Menu onClose={onLeave}>
      {["inbox", "spam"].map((folder) => (
        <Badge key={folder} folder={folder} limits={{ most: 9 }} />
      ))}
    </Menu>
    <a href="/leave" onClick={onLeave} />
  </header>
);
