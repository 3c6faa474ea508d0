import React from "react";
import { mount } from "enzyme";
import Themed, { Theme } from "./Themed";

it("follows the theme", () => {
  const Dark = ({ children }) => <Theme.Provider value="dark">{children}</Theme.Provider>;
  const wrapper = mount(<Themed />, { wrappingComponent: Dark });
  expect(wrapper.find("h1").text()).toBe("dark");
});
