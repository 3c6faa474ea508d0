import React from "react";
import { render, screen } from "@testing-library/react";
import Form from "./Form";

it("describes its field", () => {
  const { container } = render(<Form />);
  const field = screen.getByRole("textbox");
  expect([field.getAttribute("name"), field.classList.contains("wide"), field.localName]).toEqual(["town", true, "input"]);
  expect([container.querySelectorAll("b").length, document.querySelectorAll("i").length > 0, container.querySelector("b").outerHTML]).toEqual([1, false, "<b>Help</b>"]);
  expect(field.value).toBe("Oslo");
});
