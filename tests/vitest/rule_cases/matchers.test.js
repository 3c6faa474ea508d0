const throwing = (value) => () => {
  throw value;
};

it("fails: a rejection with undefined", () => expect(Promise.reject(undefined)).rejects.toThrow("boom"));
it("fails: a rejection with null", () => expect(Promise.reject(null)).rejects.toThrow("boom"));
it("fails: a rejection with a string", () => expect(Promise.reject("boom")).rejects.toThrow());
it("fails: throwing undefined", () => expect(throwing(undefined)).toThrow("boom"));
it("fails: throwing an empty string", () => expect(throwing("")).toThrowError("boom"));
it("fails: a rejection with a function", () => expect(Promise.reject(() => {})).rejects.toThrow());
it("fails: toThrow of a class on no function", () => expect(undefined).toThrow(Error));
it("fails: a promised error", () => expect(Promise.resolve(new Error("boom"))).resolves.not.toThrow());
it("fails: toMatchObject on a number", () => expect(1).toMatchObject({}));
it("fails: toContain of a number in a string", () => expect("12").toContain(1));
it("fails: toBeCloseTo on a string", () => expect("1").toBeCloseTo(1));
it("fails: toHaveLength on a Set", () => expect(new Set([1])).toHaveLength(1));
it("fails: toHaveLength on a promised Set", () => expect(Promise.resolve(new Set([1]))).resolves.toHaveLength(1));

it("passes: values of the right kind", async () => {
  expect.assertions(11);
  await expect(Promise.reject(new Error("boom"))).rejects.toThrow("boom");
  await expect(Promise.resolve([1])).resolves.toHaveLength(1);
  expect(throwing("boom")).toThrow("boom");
  expect(throwing(new TypeError("boom"))).toThrow(TypeError);
  expect(throwing(new Error("boom"))).toThrow("");
  expect(() => {}).not.toThrow("boom");
  expect({ a: 1, b: 2 }).toMatchObject({ a: 1 });
  expect(new Set([1])).not.toContain(2);
  expect("12").toContain("1");
  expect(1.001).toBeCloseTo(1);
  expect("ab").toHaveLength(2);
});

it("passes: aliases", () => {
  const double = jest.fn((value) => value * 2);
  double(1);
  expect(double).toBeCalledTimes(1);
  expect(double).toBeCalledWith(1);
  expect(double).toReturnWith(2);
  expect(double).lastCalledWith(1);
  expect(double).nthReturnedWith(1, 2);
});
