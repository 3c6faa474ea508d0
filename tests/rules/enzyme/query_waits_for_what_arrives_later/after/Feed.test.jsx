import React from "react";
import { act } from "react-dom/test-utils";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Feed from "./Feed";

it("shows the title", async () => {
  render(<Feed load={async () => "News"} />);
  await act(async () => {});
  expect(await screen.findByRole("heading", { level: 2 })).toHaveTextContent(/^News$/);
});
