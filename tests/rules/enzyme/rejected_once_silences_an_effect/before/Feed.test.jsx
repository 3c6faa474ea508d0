import React from "react";
import { shallow } from "enzyme";
import Feed from "./Feed";

it("has the title", () => {
  expect(shallow(<Feed title="News" />).find("h2").text()).toBe("News");
});
