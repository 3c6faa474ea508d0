// Follows the tests of one tape harness: reports and selects them, stops at a failure and measures coverage.
"use strict";

const { startCoverage } = require("./coverage.cjs");
const { describeComparison, describeError } = require("./failure_text.cjs");
const { isSelected, options } = require("./options.cjs");

/**
 * @typedef {import("node:events") & {name: string, run: () => void, _skip: unknown, _todo: unknown}} Test
 * @typedef {object} Assertion
 * @property {boolean} ok
 * @property {string} name
 * @property {string} operator
 * @property {unknown} [skip]
 * @property {unknown} [todo]
 * @property {unknown} [error]
 * @property {unknown} [actual]
 * @property {unknown} [expected]
 *
 * @typedef {object} Entry What is known of a test.
 * @property {{key: string, file: string, title: string, name: string, selector: string}} identity
 * @property {Entry} [parent]
 * @property {boolean} isReported
 * @property {string[]} failures
 * @property {number} [started]
 */

const MAX_FAILURES_PER_TEST = 5;
const now = process.uptime;

/** @param {Assertion} assertion */
function describeAssertion(assertion) {
  const { name, operator, actual, error } = assertion;
  const compared = "expected" in assertion ? [describeComparison(assertion)] : [];
  // Of an error that tape made itself, only the frames are news.
  const isOwn = error instanceof Error && error !== actual && error.message === String(name);
  const frames = isOwn ? String(error.stack).replace(/^[^]*?\n(?= +at )/, "") : describeError(error ?? "");
  return [`${name} (${operator})`, ...compared, frames].join("\n");
}

class TapeObserver {
  #report;
  #results;
  #coverage = startCoverage();
  #serial = 0;
  #failed = false;
  /** A test and its parents, outermost first. @type {Set<Entry>} */
  #running = new Set();

  /** @param {import("./report.cjs").Report} report @param {import("node:events") & {_only?: unknown}} results */
  constructor(report, results) {
    this.#report = report;
    this.#results = results;
    results.once("done", () => {
      if (this.#results._only) report.emit("filtered");
      report.emit("finish");
    });
  }

  get isInTest() {
    return this.#running.size > 0;
  }

  /** @param {Test} test @param {string} file @param {Entry} [parent] */
  follow(test, file, parent) {
    const name = String(test.name);
    const title = parent ? `${parent.identity.title} > ${name}` : name;
    const identity = { key: String(this.#serial++), file, title, name, selector: title };
    /** @type {Entry} */
    const entry = { identity, parent, isReported: isSelected(file, title), failures: [] };
    const counts = { checked: 0, excused: 0 };
    const { run } = test;
    test.run = () => {
      this.#begin(test, entry);
      return run.call(test);
    };
    test.on("test", (subtest) => this.follow(subtest, file, entry));
    test.on("result", (/** @type {Assertion | string} */ result) => {
      // At its exit, tape also fails the tests that it never started.
      if (typeof result === "string" || entry.started === undefined) return;
      counts[result.skip || result.todo ? "excused" : "checked"]++;
      if (!result.ok && !result.todo) this.#fail(entry, describeAssertion(result));
    });
    test.on("test", () => counts.checked++);
    test.once("end", () => {
      const isExcused = test._skip || test._todo || (counts.excused > 0 && counts.checked === 0);
      this.#coverage?.leave(entry);
      this.#running.delete(entry);
      this.#emitResult(entry, isExcused ? "skipped" : "passed");
    });
  }

  /** An exception that ends the process fails the running test. @param {string} message */
  crash(message) {
    this.#fail([...this.#running][this.#running.size - 1], message, true);
  }

  /** @param {Test} test @param {Entry} entry */
  #begin(test, entry) {
    if (this.#failed && options.stopsAtFailure) this.#stop();
    if (!entry.isReported && !this.#isWithinSelected(entry)) this.#leaveOut(test, entry);
    entry.started = now();
    this.#running.add(entry);
    if (entry.isReported) this.#report.emit("begin", entry.identity);
    const { file, title } = entry.identity;
    if (!test._skip) this.#coverage?.enter(entry, { file, title });
  }

  /** A test's outcome includes its subtests'. @param {Entry} entry @returns {boolean} */
  #isWithinSelected({ parent }) {
    return parent !== undefined && (parent.isReported || this.#isWithinSelected(parent));
  }

  /**
   * tape has no hooks, so tests set up and tear down for one another. All tests of a selected file therefore run, but
   * only the selected ones can fail.
   * @param {Test} test @param {Entry} entry
   */
  #leaveOut(test, { identity }) {
    if (options.selection?.has(identity.file)) test._todo = true;
    else test._skip = true;
  }

  /** Skipping the remaining tests would also skip the one that closes a server, and the process would never end. */
  #stop() {
    for (const entry of this.#running) {
      if (entry.failures.length === 0) this.#report.emit("withdraw", { key: entry.identity.key });
    }
    this.#report.emit("finish");
    process.exit(1);
  }

  /** The test may have ended, or may never end. @param {Entry} entry @param {string} message */
  #fail(entry, message, isCrash = false) {
    this.#failed = true;
    const isNews = isCrash || (entry.failures.length < MAX_FAILURES_PER_TEST && !entry.failures.includes(message));
    if (!isNews) return;
    entry.failures.push(message);
    this.#emitResult(entry, "failed");
    if (entry.parent) this.#fail(entry.parent, `Its subtest "${entry.identity.name}" failed.`);
  }

  /** @param {Entry} entry @param {string} outcome */
  #emitResult({ identity, isReported, failures, started = now() }, outcome) {
    if (!isReported) return;
    const result = failures.length > 0 ? { outcome: "failed", message: failures.join("\n") } : { outcome };
    this.#report.emit("end", { ...identity, ...result, seconds: now() - started });
  }
}

module.exports = { TapeObserver };
