// A Jest reporter. Results are passed on as they come, in case the file never ends, and replaced when it does: only
// the file's own list has the skipped tests, and each retried test once.
"use strict";

const { options } = require("./options.cjs");
const { Report } = require("./report.cjs");

/**
 * @typedef {import("@jest/test-result").Test} TestFile
 * @typedef {import("@jest/test-result").AssertionResult} Result
 */

/** @param {TestFile} file @param {{ancestorTitles: string[], title: string}} test */
function identify({ path }, { ancestorTitles, title }) {
  const names = [...ancestorTitles, title];
  return { file: path, title: names.join(" > "), name: title, selector: names.join(" ") };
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
  /** The keys given out for each unfinished file. @type {Map<string, string[]>} */
  #provisional = new Map();

  /** @param {string} event @param {object} [fields] */
  #emit(event, fields) {
    if (!this.#finished) this.#report.emit(event, fields);
  }

  /** @param {TestFile} file @param {string} key */
  #provisionally({ path }, key) {
    if (!this.#provisional.has(path)) this.#provisional.set(path, []);
    this.#provisional.get(path)?.push(key);
    return key;
  }

  /** @param {TestFile} file @param {{ancestorTitles: string[], title: string}} test */
  onTestCaseStart(file, test) {
    this.#emit("begin", { key: this.#provisionally(file, file.path), ...identify(file, test) });
  }

  /** @param {TestFile} file @param {Result} result */
  onTestCaseResult(file, result) {
    const key = this.#provisionally(file, String(this.#serial++));
    this.#emit("withdraw", { key: file.path });
    this.#emit("end", { key, ...identify(file, result), ...resultOf(result) });
  }

  /** @param {TestFile} file @param {import("@jest/test-result").TestResult} results */
  onTestResult(file, { testResults, testExecError, failureMessage }) {
    if (testResults.length > 0) {
      for (const key of new Set(this.#provisional.get(file.path))) this.#emit("withdraw", { key });
    }
    this.#provisional.delete(file.path);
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
