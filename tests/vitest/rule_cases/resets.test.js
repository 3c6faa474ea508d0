it("fails: the implementation after mockReset", () => {
  const one = jest.fn(() => 1);
  one.mockReset();
  expect(one()).toBe(1);
});

it("fails: the spied method after mockReset", () => {
  const object = { one: () => 1 };
  jest.spyOn(object, "one");
  object.one.mockReset();
  expect(object.one()).toBe(1);
});

it("passes: a spy is restored after mockReset", () => {
  const object = { one: () => 1 };
  const spy = jest.spyOn(object, "one");
  spy.mockReset();
  spy.mockRestore();
  expect(object.one()).toBe(1);
});
