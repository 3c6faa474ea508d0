// Where Vitest's matchers and mocks would let a test pass that fails under Jest, this keeps Jest's behaviour.
import { chai, vi } from "vitest";

const { flag, inspect } = chai.util;

function demand(holds, what, value) {
  if (!holds) throw new chai.AssertionError(`expected ${what}, but got ${inspect(value)}`);
}

// Runs `check` on the received value and the arguments before the matcher, with or without `.not`.
function guard(names, check) {
  for (const name of names) {
    chai.Assertion.overwriteMethod(
      name,
      (matcher) =>
        function (...args) {
          check.call(this, flag(this, "object"), ...args);
          return matcher.apply(this, args);
        },
    );
  }
}

guard(["toMatchObject"], (value) => demand(typeof value === "object" && value !== null, "an object", value));
guard(["toBeCloseTo"], (value) => demand(typeof value === "number", "a number", value));
guard(["toHaveLength"], (value) => demand(typeof value?.length === "number", "a value with a length", value));
guard(["toMatch"], (value) => demand(typeof value === "string", "a string", value));

guard(["toContain"], (value, item) => {
  demand(typeof value?.[Symbol.iterator] === "function" || typeof value?.length === "number", "a collection", value);
  if (typeof value === "string") demand(typeof item === "string", "a string to look for", item);
});

const isError = (value) => value instanceof Error || /Error|Exception/.test(Object.prototype.toString.call(value));

guard(["toThrow", "toThrowError"], function (value, expected) {
  const promise = flag(this, "promise");
  if (!promise) demand(typeof value === "function", "a function", value);
  if (promise === "resolves" && isError(value)) {
    // Jest counts a promised error as thrown.
    flag(this, "object", () => {
      throw value;
    });
  }
  if (flag(this, "negate")) return;
  if (promise === "rejects") {
    demand(isError(value), "a rejection with an error", value);
  } else if (typeof value === "function" && (typeof expected === "string" || expected instanceof RegExp)) {
    // Vitest does not compare the message if what is thrown is falsy.
    flag(this, "object", () => {
      try {
        value();
      } catch (thrown) {
        throw thrown || new Error(String(thrown));
      }
    });
  }
});

// A reset may come from the settings or from another file, so these differences cannot be mended in each test file.
const { fn, spyOn } = vi;
const spies = new Set();

// Vitest's reset goes back to the first implementation, which for a spy is the real method.
function emptiedByReset(mock) {
  const { mockReset } = mock;
  mock.mockReset = () => mockReset.call(mock).mockImplementation(function () {});
  return mock;
}

// Snapshots show every name but this one.
vi.fn = (implementation) => (implementation ? emptiedByReset(fn(implementation)) : fn()).mockName("vi.fn()");

vi.spyOn = (object, key, accessor) => {
  // Vitest 3 would put a new spy in the place of a mock, which then sees no more calls.
  const current = accessor ? Object.getOwnPropertyDescriptor(object, key)?.[accessor] : object?.[key];
  if (vi.isMockFunction(current)) return current;
  const spy = emptiedByReset(spyOn(object, key, accessor));
  spies.add(spy);
  return spy;
};

// Vitest 3 would also reset every mock, and forget its calls.
vi.restoreAllMocks = () => {
  for (const spy of [...spies].reverse()) {
    const { mockReset } = spy;
    spy.mockReset = () => spy;
    spy.mockRestore();
    spy.mockReset = mockReset;
  }
  spies.clear();
  return vi;
};
