import React from "react";
import { mount } from "enzyme";
import Photo from "./Photo";

it("cleans the name", () => {
  expect(mount(<Photo name="  Tea " />).find("figcaption").text()).toBe("Tea");
});

it("always has a description and a place in the order", () => {
  const wrapper = mount(<Photo name="Tea" alt="" />);
  expect(wrapper.find("img").prop("alt")).toBeTruthy();
  expect(wrapper.find("img").map((image) => image.prop("tabIndex"))).toEqual([0]);
});
