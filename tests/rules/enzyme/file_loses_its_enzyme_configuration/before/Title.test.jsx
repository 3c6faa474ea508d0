import React from "react";
import { configure, mount } from "enzyme";
import Adapter from "enzyme-adapter-react-16";
import Title from "./Title";

configure({ adapter: new Adapter() });

it("shows its text", () => {
  expect(mount(<Title text="Tea" />).text()).toBe("Tea");
});
