import React from "react";
import { mount } from "enzyme";
import Search from "./Search";

it("reports a change", () => {
  const onSearch = jest.fn();
  mount(<Search query="tea" onSearch={onSearch} />)
    .find("input")
    .simulate("change");
  expect(onSearch).toHaveBeenCalledWith("tea");
});
