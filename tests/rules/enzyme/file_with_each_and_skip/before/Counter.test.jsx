import React from "react";
import { mount, shallow } from "enzyme";
import Counter from "./Counter";

it.each([2, 3])("is many at %d", (start) => {
  expect(shallow(<Counter start={start} />).is(".many")).toBe(true);
});

it.skip("has a button", () => {
  expect(mount(<Counter />).find("button")).toHaveLength(1);
});
