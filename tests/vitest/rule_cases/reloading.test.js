const { expect, jest: mocks } = require("@jest/globals");

beforeEach(() => mocks.resetModules());

it("passes: a first load", () => expect(require("./lib/counter").next()).toBe(1));
it("passes: a second load", () => expect(require("./lib/counter").next()).toBe(1));

it("passes: isolated modules", () => {
  require("./lib/counter").next();
  let counter;
  mocks.isolateModules(() => {
    counter = require("./lib/counter");
  });
  expect(counter.next()).toBe(1);
});

it("passes: a mock within a test", () => {
  mocks.doMock("./lib/counter", () => ({ next: () => 7 }));
  const { next } = require("./lib/counter");
  expect(next()).toBe(7);
});
