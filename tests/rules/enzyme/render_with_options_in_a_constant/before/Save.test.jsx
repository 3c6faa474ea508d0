import React from "react";
import { mount } from "enzyme";
import Save, { Theme } from "./Save";

const dark = { wrappingComponent: Theme.Provider, wrappingComponentProps: { value: "dark" } };

it("is dark", () => {
  expect(mount(<Save />, dark).find("button").text()).toEqual("dark");
});
