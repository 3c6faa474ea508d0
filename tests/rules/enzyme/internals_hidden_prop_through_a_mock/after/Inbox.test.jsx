import React from "react";
import { render } from "@testing-library/react";
import Inbox from "./Inbox";
import Badge from "./Badge";

jest.mock("./Badge", () => {
  const actual = jest.requireActual("./Badge");
  const spy = Object.assign(jest.fn(actual.default), actual.default, { displayName: "Badge" });
  return Object.assign({ __esModule: true }, actual, { default: spy });
});

const latestPropsOf = (Component) => Component.mock.calls.slice(-1)[0][0];

it("has a calm badge", () => {
  Badge.mockClear();
  render(<Inbox unread={4} />);
  expect(
    latestPropsOf(Badge).tone,
  ).toBe("calm");
});
