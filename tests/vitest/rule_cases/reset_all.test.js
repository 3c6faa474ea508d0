it("fails: the implementation after resetAllMocks", () => {
  const one = jest.fn(() => 1);
  jest.resetAllMocks();
  expect(one()).toBe(1);
});
