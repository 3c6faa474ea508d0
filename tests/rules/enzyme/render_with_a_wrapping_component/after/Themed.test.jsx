import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Themed, { Theme } from "./Themed";

it("follows the theme", () => {
  const Dark = ({ children }) => <Theme.Provider value="dark">{children}</Theme.Provider>;
  render(<Themed />, { wrapper: Dark });
  expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent(/^dark$/);
});
