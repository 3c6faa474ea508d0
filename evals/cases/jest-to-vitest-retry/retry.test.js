const { limits, mayRetry } = require("./retry");

afterEach(() => {
  jest.restoreAllMocks();
});

test("follows a lower limit", () => {
  jest.replaceProperty(limits, "attempts", 1);
  expect(mayRetry(1)).toBe(false);
});

test("stops at the third attempt", () => {
  expect([mayRetry(2), mayRetry(3)]).toEqual([true, false]);
});
