import * as React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Notice from "./Notice";

const notice = (props = {}) => render(<Notice {...props} />);
const alerts = () => screen.getByRole("alert");

it("takes an error", () => {
  const { rerender } = notice({ error: "Late" });
  rerender(<Notice error="Lost" />);
  expect(alerts()).toHaveTextContent(/^Lost$/);
});
