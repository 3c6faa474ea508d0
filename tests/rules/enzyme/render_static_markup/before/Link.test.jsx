import React from "react";
import { render } from "enzyme";
import Link from "./Link";

it("links to help", () => {
  expect(render(<Link to="/help" />).attr("href")).toBe("/help");
});
