import React from "react";
import { shallow } from "enzyme";
import TopBar from "./TopBar";

it("renders", () => {
  expect(shallow(<TopBar user="Ada" />).find("Menu")).toMatchSnapshot();
});
