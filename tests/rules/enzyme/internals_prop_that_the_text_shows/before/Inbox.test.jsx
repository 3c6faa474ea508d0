import React from "react";
import { shallow } from "enzyme";
import Inbox from "./Inbox";

it("counts unread mail", () => {
  expect(
    shallow(<Inbox unread={4} />)
      .find("Badge")
      .prop("size"),
  ).toBe(4);
});
