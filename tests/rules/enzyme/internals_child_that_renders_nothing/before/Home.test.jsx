import React from "react";
import { mount } from "enzyme";
import Home from "./Home";

it("tracks the visit", () => {
  expect(mount(<Home />).find("Tracker")).toHaveLength(1);
});
