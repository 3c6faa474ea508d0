import React from "react";
import { mount } from "enzyme";
import Like from "./Like";

it("likes", () => {
  const onLike = jest.fn();
  mount(<Like onLike={onLike} />).find("button").simulate("click");
  expect(onLike).toHaveBeenCalledTimes(1);
});
