// A mutant may keep a test from calling `done`, and Jest would then wait five seconds. Such a test is failed once the
// process has been idle for much longer than the test needs. Unlike a timeout, idle time does not grow with the load.
"use strict";

const { performance } = require("node:perf_hooks");

const MIN_IDLE_MS = 200;
const POLL_MS = 25;

/** By test, the longest idle time without a mutant. @type {Map<string, number>} */
const usual = new Map();

/** @param {Function} test A function that takes `done`. @param {string} key @param {boolean} hasMutant */
function withIdleLimit(test, key, hasMutant) {
  /** @this {unknown} @param {any} done */
  return function (done) {
    const start = performance.eventLoopUtilization().idle;
    const idle = () => performance.eventLoopUtilization().idle - start;
    const limit = hasMutant ? MIN_IDLE_MS + 3 * (usual.get(key) ?? Infinity) : Infinity;
    let hasExpired = false;
    const check = () => {
      if (idle() < limit) return;
      clearInterval(poll);
      hasExpired = true;
      (done.fail ?? done)(new Error(`Exceeded timeout of ${Math.round(limit)} ms without a call of done`));
    };
    const poll = Number.isFinite(limit) ? setInterval(check, POLL_MS).unref() : undefined;
    const finish = (/** @type {Function} */ end, /** @type {unknown[]} */ ...given) => {
      clearInterval(poll);
      if (!hasMutant) usual.set(key, Math.max(usual.get(key) ?? 0, idle()));
      return hasExpired ? undefined : end(...given);
    };
    const own = Object.assign(finish.bind(null, done), done.fail && { fail: finish.bind(null, done.fail) });
    try {
      return test.call(this, own);
    } catch (error) {
      clearInterval(poll);
      throw error;
    }
  };
}

module.exports = { withIdleLimit };
