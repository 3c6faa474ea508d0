import React from "react";
import { shallow } from "enzyme";
import Inbox from "./Inbox";

it("has a calm badge", () => {
  expect(
    shallow(<Inbox unread={4} />)
      .find("Badge")
      .props().tone,
  ).toBe("calm");
});
