// Follows the events of one run of Mocha: reports and selects tests, stops at a failure and measures coverage.
"use strict";

const { fitTestTimeout } = require("./calls.cjs");
const { startCoverage } = require("./coverage.cjs");
const { describeComparison, describeError } = require("./failure_text.cjs");
const { isSelected, options } = require("./options.cjs");

/** @typedef {any} Runnable A test or a hook. Like `Suite`, it has private members that differ between versions. */
/** @typedef {any} Suite */

let serial = 0;

/** @param {Suite} suite @returns {Suite[]} */
const suitesIn = (suite) => [suite, ...suite.suites.flatMap(suitesIn)];

/** @param {Runnable} runnable */
const titleOf = (runnable) => runnable.titlePath().join(" > ");

/** Each retry is a copy of the test. @param {Runnable} test */
const originalOf = (test) => test.retriedTest?.() ?? test;

/** Chai cuts the values short in its message, and Node does not. @param {any} error */
function describeFailure(error) {
  const compares = error?.showDiff !== false && error?.expected !== undefined;
  const text = compares || !(error instanceof Error) ? (error?.stack ?? describeError(error)) : describeError(error);
  const showsValues = error?.code === "ERR_ASSERTION" && error.generatedMessage;
  return compares && !showsValues ? `${text}\n${describeComparison(error)}` : text;
}

class MochaObserver {
  #emit;
  #settings;
  #coverage = startCoverage();
  /** @type {Map<Runnable, string>} */
  #keys = new Map();
  /** A test that a hook adds later cannot be selected. @type {Set<Runnable>} */
  #declared = new Set();
  /** @type {Map<Runnable, string>} */
  #failures = new Map();
  /** From a test's first `beforeEach` to its last `afterEach`. @type {Runnable} */
  #current;

  /**
   * @param {(event: string, fields?: object) => void} emit
   * @param {{grep?: RegExp, invert?: boolean, dryRun?: boolean}} settings
   */
  constructor(emit, settings) {
    this.#emit = emit;
    this.#settings = settings;
  }

  /** @param {import("node:events") & {suite: Suite}} runner */
  listen(runner) {
    const root = runner.suite;
    const timeout = root.timeout() / 1000;
    this.#emit("settings", { test_timeout: timeout });
    fitTestTimeout(timeout);
    if (this.#settings.grep) this.#emit("filtered");
    const { filterOnly } = root;
    root.filterOnly = () => (this.#emit("filtered"), filterOnly.call(root));
    // Ahead of the reporter, which turns an error's values into strings.
    runner
      .prependListener("start", () => this.#prepare(root))
      .prependListener("suite", () => this.#switchTo(undefined))
      .prependListener("suite end", () => this.#switchTo(undefined))
      .prependListener("hook", (hook) => hook.parent._afterAll.includes(hook) && this.#switchTo(undefined))
      .prependListener("test", (test) => this.#begin(test))
      .prependListener("pass", (test) => this.#end(test, this.#settings.dryRun ? "skipped" : "passed"))
      .prependListener("pending", (test) => this.#end(test, "skipped"))
      .prependListener("fail", (runnable, error) => this.#fail(runnable, describeFailure(error)));
  }

  /** Mocha runs no hook of a suite that is left with no test. @param {Suite} root */
  #prepare(root) {
    for (const suite of suitesIn(root)) {
      suite.bail(options.stopsAtFailure);
      suite.tests = suite.tests.filter((/** @type {Runnable} */ test) => isSelected(test.file, titleOf(test)));
      for (const test of suite.tests) this.#declared.add(test);
    }
  }

  /** @param {Runnable} test */
  #switchTo(test) {
    this.#coverage?.leave(this.#current);
    this.#current = test;
    if (test) this.#coverage?.enter(test, { file: test.file, title: titleOf(test) });
  }

  /** @param {Runnable} test */
  #identify(test) {
    const original = originalOf(test);
    if (!this.#keys.has(original)) this.#keys.set(original, `${process.pid}:${serial++}`);
    const title = titleOf(test);
    const selector = this.#declared.has(original) ? title : undefined;
    return { key: this.#keys.get(original), file: test.file, title, name: test.title, selector };
  }

  /** @param {Runnable} test */
  #begin(test) {
    if (!this.#failures.has(originalOf(test))) this.#emit("begin", this.#identify(test));
    this.#switchTo(test);
  }

  /** A test that has failed stays failed. @param {Runnable} test @param {string} outcome */
  #end(test, outcome) {
    const message = this.#failures.get(originalOf(test));
    const seconds = (test.duration ?? 0) / 1000;
    this.#emit("end", { ...this.#identify(test), outcome: message ? "failed" : outcome, message, seconds });
  }

  /** @param {Runnable} test @param {string} message */
  #failTest(test, message) {
    const earlier = this.#failures.get(originalOf(test));
    this.#failures.set(originalOf(test), earlier ? `${earlier}\n${message}` : message);
    this.#end(test, "failed");
  }

  /** @param {Runnable} runnable @param {string} failure */
  #fail(runnable, failure) {
    if (runnable.type === "test") return this.#failTest(runnable, failure);
    const suite = runnable.parent;
    const message = `${titleOf(runnable)}: ${failure}`;
    const isAroundTest = [suite._beforeEach, suite._afterEach].some((hooks) => hooks?.includes(runnable));
    const waiting = suite._beforeAll?.includes(runnable) ? this.#testsToRunIn(suite) : [];
    const tests = isAroundTest && this.#current ? [this.#current] : waiting;
    for (const test of tests) this.#failTest(test, message);
    if (tests.length === 0) this.#emit("error", { file: runnable.file, message });
  }

  /** @param {Suite} suite @returns {Runnable[]} */
  #testsToRunIn(suite) {
    const { grep, invert = false } = this.#settings;
    return suitesIn(suite)
      .flatMap(({ tests }) => tests)
      .filter((test) => !test.state && !test.isPending() && (!grep || grep.test(test.fullTitle()) !== invert));
  }
}

module.exports = { MochaObserver };
