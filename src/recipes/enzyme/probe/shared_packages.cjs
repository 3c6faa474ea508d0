// Jest evaluates every package again for each run of a test file. These packages are slow to evaluate, keep no state
// and hand no object to a test, so all runs share one instance.
"use strict";

const { createRequire } = require("node:module");

/** The table of roles that Testing Library and jest-dom read. */
const USED_BY_TESTS = ["aria-query"];
const USED_BY_JEST = ["@babel/generator", "@babel/traverse", "@babel/types", "micromatch", "semver"];

/** @param {any} runtime @param {string} method @param {string[]} names */
function share(runtime, method, names) {
  const load = runtime[method];
  /** @param {string} from @param {string} name @param {unknown[]} rest */
  runtime[method] = (from, name, ...rest) => {
    try {
      if (names.includes(name) && from.includes("/node_modules/")) return createRequire(from)(name);
    } catch {
      // Only Jest's own resolver or transformer can load the package.
    }
    return load.call(runtime, from, name, ...rest);
  };
}

/** @param {any} runtime An instance of jest-runtime. */
function sharePackages(runtime) {
  share(runtime, "requireModuleOrMock", USED_BY_TESTS);
  share(runtime, "requireInternalModule", USED_BY_JEST);
}

module.exports = { sharePackages };
