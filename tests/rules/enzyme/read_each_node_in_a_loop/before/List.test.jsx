import React from "react";
import { mount } from "enzyme";
import List from "./List";

it("shows each item", () => {
  const items = ["Tea", "Jam"];
  const rows = mount(<List items={items} />).find("li");
  rows.forEach((row, index) => {
    expect(row.text()).toBe(items[index]);
  });
});
