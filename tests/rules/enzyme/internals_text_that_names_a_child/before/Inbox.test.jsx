import React from "react";
import { shallow } from "enzyme";
import Inbox from "./Inbox";

it("has a label", () => {
  expect(shallow(<Inbox unread={4} />).text()).toBe("Inbox <Badge />");
});
