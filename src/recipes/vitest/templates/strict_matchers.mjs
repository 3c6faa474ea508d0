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

guard(["toContain"], (value, item) => {
  demand(typeof value?.[Symbol.iterator] === "function" || typeof value?.length === "number", "a collection", value);
  if (typeof value === "string") demand(typeof item === "string", "a string to look for", item);
});

const isError = (value) => value instanceof Error || /Error|Exception/.test(Object.prototype.toString.call(value));

guard(["toThrow", "toThrowError"], function (value, expected) {
  if (flag(this, "negate")) return;
  if (flag(this, "promise") === "rejects") {
    demand(isError(value) || typeof value === "function", "a rejection with an error", value);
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
