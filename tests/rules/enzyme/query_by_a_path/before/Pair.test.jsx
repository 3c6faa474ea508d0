import React from "react";
import { mount } from "enzyme";
import Pair from "./Pair";

it("has an empty half", () => {
  expect(mount(<Pair />).find("Half").text()).toBe("");
});
