import React from "react";
import { shallow } from "enzyme";
import TopBar from "./TopBar";

it("greets", () => {
  expect(shallow(<TopBar user="Ada" />).find("h1").text()).toBe("Hello, Ada");
});
