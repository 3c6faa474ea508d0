import React from "react";
import { shallow } from "enzyme";
import Link from "./Link";

it("stays on the page", () => {
  const event = { preventDefault: jest.fn() };
  shallow(<Link to="/help" />)
    .find("a")
    .simulate("click", event);
  expect(event.preventDefault).toHaveBeenCalled();
});
