import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Feed from "./Feed";
import * as apiModule from "./api";

beforeEach(() => {
  jest.spyOn(apiModule, "loadPosts").mockImplementation(() => new Promise(() => {}));
});

it("has the title", () => {
  render(<Feed title="News" />);
  expect(screen.getByRole("heading", { level: 2 })).toHaveTextContent(/^News$/);
});
