import React from "react";
import { render } from "@testing-library/react";
import Inbox from "./Inbox";

it("has an output for a badge", () => {
  const { container } = render(<Inbox unread={4} />);
  expect(container.children[0].children[0].localName).toBe("output");
});
