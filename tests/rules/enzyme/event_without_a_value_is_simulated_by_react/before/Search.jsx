import React from "react";

export default function Search({ query, onSearch }) {
  return <input className="query" value={query} onChange={(event) => onSearch(event.target.value)} />;
}
