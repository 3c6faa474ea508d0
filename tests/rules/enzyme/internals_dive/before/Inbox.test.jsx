import React from "react";
import { shallow } from "enzyme";
import Inbox from "./Inbox";

it("has an output for a badge", () => {
  expect(
    shallow(<Inbox unread={4} />)
      .find("Badge")
      .dive()
      .type(),
  ).toBe("output");
});
