import React from "react";
import { shallow } from "enzyme";
import TopBar, { Badge, Menu } from "./TopBar";

it("has a badge for each folder", () => {
  const onLeave = jest.fn();
  const wrapper = shallow(<TopBar onLeave={onLeave} />);
  const badges = wrapper.find(Badge);
  expect(badges.map((badge) => badge.prop("folder"))).toEqual(["inbox", "spam"]);
  expect(badges.at(1).key()).toBe("spam");
  expect(badges.filterWhere((badge) => badge.props().limits.most > 9)).toHaveLength(0);
  expect(wrapper.find(Menu).childAt(0).type()).toBe(Badge);
  expect(wrapper.find("a").prop("onClick")).toBe(onLeave);
});

it("closes", () => {
  const onLeave = jest.fn();
  shallow(<TopBar onLeave={onLeave} />).find("Menu").simulate("close", 3);
  expect(onLeave).toHaveBeenCalledWith(3);
});
