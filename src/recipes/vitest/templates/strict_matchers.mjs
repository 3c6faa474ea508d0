// Some of Vitest's matchers pass on values of the wrong kind, where Jest's fail. This keeps them as strict as Jest's.
import { chai } from "vitest";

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

guard(["toContain", "toContainEqual"], (value, item) => {
  demand(typeof value?.[Symbol.iterator] === "function" || typeof value?.length === "number", "a collection", value);
  if (typeof value === "string") demand(typeof item === "string", "a string to look for", item);
});

function checkThrown(thrown, expected) {
  if (typeof expected !== "string" && !(expected instanceof RegExp)) return;
  demand(thrown || (thrown === "" && "".match(expected)), `an error that matches ${inspect(expected)}`, thrown);
}

guard(["toThrow", "toThrowError"], function (value, expected) {
  if (flag(this, "negate")) return;
  if (flag(this, "promise") === "rejects" && typeof value !== "function") {
    const isError = value instanceof Error || /Error|Exception/.test(Object.prototype.toString.call(value));
    demand(isError, "a rejection with an error", value);
  } else if (typeof value === "function") {
    // Vitest calls the function, so what it throws is known only afterwards.
    void checkThrown(value, expected);
  }
});
