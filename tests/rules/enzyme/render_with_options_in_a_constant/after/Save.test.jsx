import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Save, { Theme } from "./Save";

it("is dark", () => {
  render(<Save />, { wrapper: ({ children }) => <Theme.Provider value="dark">{children}</Theme.Provider> });
  expect(screen.getByRole("button")).toHaveTextContent(/^dark$/);
});
