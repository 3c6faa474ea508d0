import React from "react";
import { mount } from "enzyme";
import List from "./List";

let wrapper;
beforeEach(() => {
  wrapper = mount(<List items={["Tea"]} />);
});

it("has an item", () => expect(wrapper.find("li")).toHaveLength(1));
it("keys its item", () => expect(wrapper.find("li").getElements()[0].key).toBe("Tea"));
