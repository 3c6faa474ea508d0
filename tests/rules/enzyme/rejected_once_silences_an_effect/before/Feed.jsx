import React from "react";
import { loadPosts } from "./api";

export default function Feed({ title }) {
  React.useEffect(() => void loadPosts(), []);
  return <h2>{title}</h2>;
}
