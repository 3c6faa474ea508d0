import React from "react";
import { mount } from "enzyme";
import Search from "./Search";

it("reports a new query", () => {
  const onSearch = jest.fn();
  const wrapper = mount(<Search query="" onSearch={onSearch} />);
  wrapper.find("input").simulate("change", { target: { value: "tea" } });
  expect(onSearch).toHaveBeenCalledWith("tea");
});
