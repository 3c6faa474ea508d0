import React from "react";
import { mount } from "enzyme";
import Form from "./Form";

it("describes its field", () => {
  const wrapper = mount(<Form />);
  const field = wrapper.find("input");
  expect([field.prop("name"), field.hasClass("wide"), field.type()]).toEqual(["town", true, "input"]);
  expect([wrapper.find("b").length, wrapper.exists("i"), wrapper.find("b").html()]).toEqual([1, false, "<b>Help</b>"]);
  expect(field.getDOMNode().value).toBe("Oslo");
});
