import React from "react";
import { mount } from "enzyme";
import Page from "./Page";

it("links to the terms", () => {
  const wrapper = mount(<Page />);
  expect(wrapper.find("footer").find("a").text()).toBe("Terms");
});
