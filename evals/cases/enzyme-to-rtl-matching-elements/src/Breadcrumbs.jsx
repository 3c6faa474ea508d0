import React from "react";

export default function Breadcrumbs({ pages }) {
  return (
    <ol>
      {pages.map((page, index) => (
        <li key={page.url}>
          {index < pages.length - 1 ? <a href={page.url}>{page.title}</a> : <b aria-current="page">{page.title}</b>}
        </li>
      ))}
    </ol>
  );
}
