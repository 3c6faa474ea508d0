// Wraps the methods of node:test's own Test class. Its events come in the order of the file, and too late to tell
// which test is running.
"use strict";

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {Test | null} parent
 * @property {Test[]} subtests
 * @property {Record<string, unknown[]>} hooks
 * @property {boolean} skipped
 * @property {boolean} [filtered]
 * @property {string} [entryFile] The test file that was loading as it was declared.
 * @property {() => void} fn
 * @property {(reason: string) => void} skip
 * @property {import("node:events")} [reporter]
 */

/** Suites and hooks are of subclasses. @param {Test} test */
const isTest = (test) => test.constructor.name === "Test" && Boolean(test.parent);

/** @param {Test} test @returns {string[]} */
const namesOf = (test) => (test.parent ? [...namesOf(test.parent), test.name] : []);

/** @param {Test} root @param {string} method @param {(test: Test, proceed: () => any, kind: any) => unknown} wrapper */
function wrap(root, method, wrapper) {
  const prototype = Object.getPrototypeOf(root);
  const original = prototype[method];
  /** @param {unknown[]} parameters */
  prototype[method] = function (...parameters) {
    return wrapper(this, () => original.apply(this, parameters), parameters[0]);
  };
}

/**
 * A subtest's lines count for its parents too.
 * @param {Test} root @param {(test: Test) => string} fileOf
 * @param {NonNullable<ReturnType<typeof import("./coverage.cjs").startCoverage>>} coverage
 */
function measureTests(root, fileOf, coverage) {
  wrap(root, "run", (test, proceed) => {
    if (isTest(test) && !test.skipped) coverage.enter(test, { file: fileOf(test), title: namesOf(test).join(" > ") });
    return proceed();
  });
  wrap(root, "postRun", (test, proceed) => {
    coverage.leave(test);
    return proceed();
  });
  // The first test of a group waits for the set-up that all share.
  wrap(root, "runHook", (test, proceed, kind) => {
    if (kind !== "before" || isTest(test) || test.hooks.before.length === 0) return proceed();
    const leave = () => coverage.leave(test.hooks);
    coverage.enter(test.hooks);
    const done = proceed();
    done.then(leave, leave);
    return done;
  });
}

/** Unlike an exit, this lets the `after` hooks clean up. @param {Test} root @param {(test: Test) => boolean} skips */
function skipTestsWhen(root, skips) {
  wrap(root, "run", (test, proceed) => {
    if (isTest(test) && skips(test)) {
      test.skip("regreen does not need this test");
      test.fn = () => {};
    }
    return proceed();
  });
}

module.exports = { measureTests, skipTestsWhen };
