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

it("fails: the implementation after mockRestore", () => {
  const one = jest.fn(() => 1);
  one.mockRestore();
  expect(one()).toBe(1);
});

it("passes: restoreAllMocks leaves other mocks alone", () => {
  const object = { one: () => 1, two: jest.fn().mockReturnValue(2) };
  jest.spyOn(object, "one").mockReturnValue(0);
  jest.restoreAllMocks();
  expect([object.one(), object.two()]).toEqual([1, 2]);
});

it("fails: a spy's calls after restoreAllMocks", () => {
  const object = { one: () => 1 };
  const spy = jest.spyOn(object, "one");
  object.one();
  jest.restoreAllMocks();
  expect(spy).not.toHaveBeenCalled();
});

it("fails: the first of two spies on a method", () => {
  const object = { one: () => 1 };
  const first = jest.spyOn(object, "one");
  jest.spyOn(object, "one");
  object.one();
  expect(first).not.toHaveBeenCalled();
});
