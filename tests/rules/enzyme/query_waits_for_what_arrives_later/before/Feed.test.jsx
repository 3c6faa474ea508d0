import React from "react";
import { act } from "react-dom/test-utils";
import { mount } from "enzyme";
import Feed from "./Feed";

it("shows the title", async () => {
  const wrapper = mount(<Feed load={async () => "News"} />);
  await act(async () => {});
  wrapper.update();
  expect(wrapper.find("h2").text()).toBe("News");
});
