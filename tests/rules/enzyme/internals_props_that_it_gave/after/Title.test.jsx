import React from "react";
import Title from "./Title";
import { renderComponent } from "./componentHelpers";

it("has its props", () => {
  const view = renderComponent(<Title text="Tea" level={2} />);
  expect(view.props().level).toBe(2);
});
