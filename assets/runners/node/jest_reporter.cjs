// A Jest reporter. Results are passed on as they come, in case the file never ends, and replaced when it does: only
// the file's own list has the skipped tests, and each retried test once.
"use strict";

const { titleAndSelector } = require("./jest_projects.cjs");
const { options } = require("./options.cjs");
const { Report } = require("./report.cjs");

/**
 * @typedef {import("@jest/test-result").Test} TestFile
 * @typedef {import("@jest/test-result").AssertionResult} Result
 */

/** @param {TestFile} file @param {object} [test] @returns {string | undefined} */
const projectOf = (file, test = {}) =>
  Reflect.get(test, "regreenProject") ?? Reflect.get(file.context.config, "regreenProject");

/** Stands for one run of a file. @param {TestFile} file @param {object} [test] */
const runOf = (file, test) => `${file.path}\n${projectOf(file, test) ?? ""}`;

/** @param {TestFile} file @param {{ancestorTitles: string[], title: string}} test */
function identify(file, test) {
  const names = [...test.ancestorTitles, test.title];
  return { file: file.path, name: test.title, ...titleAndSelector(names, projectOf(file, test)) };
}

/** @param {Result & {failing?: boolean}} result */
function resultOf({ status, failing, duration, failureMessages }) {
  const outcome = status === "failed" || (status === "passed" && !failing) ? status : "skipped";
  return { outcome, seconds: (duration ?? 0) / 1000, message: failureMessages.join("\n") };
}

module.exports = class {
  #report = Report.current;
  #serial = 0;
  #finished = false;
  /** The keys given out for each unfinished run of a file. @type {Map<string, string[]>} */
  #provisional = new Map();

  /** @param {string} event @param {object} [fields] */
  #emit(event, fields) {
    if (!this.#finished) this.#report.emit(event, fields);
  }

  /** @param {string} run @param {string} key */
  #provisionally(run, key) {
    if (!this.#provisional.has(run)) this.#provisional.set(run, []);
    this.#provisional.get(run)?.push(key);
    return key;
  }

  /** @param {TestFile} file @param {{ancestorTitles: string[], title: string}} test */
  onTestCaseStart(file, test) {
    const run = runOf(file, test);
    this.#emit("begin", { key: this.#provisionally(run, run), ...identify(file, test) });
  }

  /** @param {TestFile} file @param {Result} result */
  onTestCaseResult(file, result) {
    const run = runOf(file, result);
    const key = this.#provisionally(run, String(this.#serial++));
    this.#emit("withdraw", { key: run });
    this.#emit("end", { key, ...identify(file, result), ...resultOf(result) });
  }

  /** @param {TestFile} file @param {import("@jest/test-result").TestResult} results */
  onTestResult(file, { testResults, testExecError, failureMessage }) {
    if (testResults.length > 0) {
      for (const key of new Set(this.#provisional.get(runOf(file)))) this.#emit("withdraw", { key });
    }
    this.#provisional.delete(runOf(file));
    for (const result of testResults) {
      this.#emit("end", { key: String(this.#serial++), ...identify(file, result), ...resultOf(result) });
    }
    if (!testExecError) return;
    this.#emit("error", { file: file.path, message: failureMessage ?? testExecError.message });
  }

  onRunComplete() {
    // When Jest stops at a failure, other workers are amid tests that have not failed.
    for (const key of options.stopsAtFailure ? this.#provisional.keys() : []) this.#emit("withdraw", { key });
    this.#emit("finish");
    this.#finished = true;
  }
};
