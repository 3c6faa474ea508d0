import React from "react";
import { render } from "@testing-library/react";
import Scoreboard from "./Scoreboard";
import Counter from "./Counter";
import { latestCopyOf, spyOnComponent } from "./componentHelpers";

spyOnComponent(Counter);

it("starts at three", () => {
  render(<Scoreboard />);
  expect(latestCopyOf(Counter).instance.state.count).toBe(3);
});
