/**
 * @jest-environment node
 */
import { expect, it, jest } from "@jest/globals";

jest.setTimeout(200);

it("passes: fake timers", () => {
  jest.useFakeTimers({ now: 1000, doNotFake: ["nextTick"], timerLimit: 10 });
  const tick: jest.Mock<() => void> = jest.fn();
  setTimeout(tick, 50);
  jest.advanceTimersByTime(50);
  expect([jest.now(), tick.mock.calls.length]).toEqual([1050, 1]);
  jest.useRealTimers();
});

it("fails: the file's timeout", (done: (error?: Error) => void) => {
  setTimeout(done, 1000);
});
