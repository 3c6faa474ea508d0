import React from "react";
import { render } from "@testing-library/react";
import Scoreboard from "./Scoreboard";
import Counter from "./Counter";

const latestInstanceOf = (Component) => Component.prototype.render.mock.instances.slice(-1)[0];

it("starts at three", () => {
  jest.spyOn(Counter.prototype, "render").mockClear();
  render(<Scoreboard />);
  expect(latestInstanceOf(Counter).state.count).toBe(3);
});
