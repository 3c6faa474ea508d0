// Observes node:test inside the process of each test file. A reporter would not do: it clashes with the user's own
// --test-reporter, and hears nothing of a test that never yields.
"use strict";

const { createHook, executionAsyncResource } = require("node:async_hooks");
const { spawnSync } = require("node:child_process");
const { existsSync, writeFileSync } = require("node:fs");
const { startCoverage } = require("./coverage.cjs");
const { describeError } = require("./failure_text.cjs");
const { measureTests, skipTestsWhen } = require("./node_test_hooks.cjs");
const { escapeRegExp, isSelected, options } = require("./options.cjs");
const { Report } = require("./report.cjs");

/**
 * @typedef {import("./node_test_hooks.cjs").Test} Test
 * @typedef {{type?: string, duration_ms: number, error?: Error & {failureType?: string}}} Details
 * @typedef {string | true | undefined} Excuse
 * @typedef {{nesting: number, skip: Excuse, todo: Excuse, expectFailure: Excuse, details: Details}} Result
 */

const { stringify } = JSON;

const FILTER_FLAG = /^--test-(name-pattern|skip-pattern|only)/;
const FILTERED_OUT = /^(test name does not match pattern|'only' option not set)$/;
const RUNNING = "running"; // one key for all, so that a hang is put down to the innermost test

/** Whether all test files run in this process. */
const IS_SHARED =
  /(^| )--(experimental-)?test-isolation[= ]none/.test([process.env.NODE_OPTIONS, ...process.execArgv].join(" ")) &&
  process.execArgv.includes("--test");

/** Tells the processes of the other test files to stop. @param {string} reports The folder. */
const failureMark = (reports) => `${reports}/failed`;

/** Calls back before the first test runs. @param {(root: Test, first: Test) => void} found */
function awaitRootTest(found) {
  // In a shared process, Node creates the root before it loads this module.
  const current = /** @type {Test} */ (executionAsyncResource());
  if (IS_SHARED && current.reporter) return found(current, current);
  /** @type {Test | undefined} */
  let root;
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== "Test") return;
      root ??= /** @type {Test} */ (resource);
      if (!root.reporter) return;
      hook.disable();
      found(root, /** @type {Test} */ (resource));
    },
  }).enable();
}

/** Gives the top-level tests one by one, as Node's events name them. @param {Test} root */
function topLevelTests(root) {
  const given = new WeakSet();
  return (/** @type {string} */ name) => {
    const test = root.subtests.find((each) => each.name === name && !each.filtered && !given.has(each));
    if (test) given.add(test);
    return test;
  };
}

class Observer {
  /** @type {string[]} */
  #strayErrors = [];
  #serial = 0;
  #failed = false;
  #complete = false;
  #stopped = false;

  /** @param {Report} report @param {string} file */
  constructor(report, file) {
    this.report = report;
    this.file = file;
    startCoverage()?.reportTo(report.file.path);
    if (process.execArgv.some((flag) => FILTER_FLAG.test(flag))) report.emit("filtered");
    process.on("beforeExit", () => (this.#complete = true));
    process.on("uncaughtExceptionMonitor", (error) => this.#strayErrors.push(describeError(error)));
    process.on("exit", (status) => this.#exit(status));
  }

  /** @param {Test} root */
  listen(root) {
    const coverage = startCoverage();
    if (coverage) measureTests(root, (test) => this.#fileOf(test), coverage);
    if (options.stopsAtFailure) skipTestsWhen(root, () => this.#stopped);
    if (IS_SHARED && options.selection) skipTestsWhen(root, (test) => !options.selection?.has(this.#fileOf(test)));
    // The names of a test and its groups. Node reports in the file's order, whatever order it runs in.
    const running = /** @type {string[]} */ ([]);
    const reported = /** @type {string[]} */ ([]);
    const [nextRunning, nextReported] = [topLevelTests(root), topLevelTests(root)];
    let [runningFile, reportedFile] = [this.file, this.file];
    const end = (/** @type {Result} */ result) =>
      this.#end(result, this.#identify(root, reportedFile, reported.slice(0, result.nesting + 1)));
    root.reporter
      ?.on("test:dequeue", ({ name, nesting }) => {
        running.splice(nesting, Infinity, name);
        if (IS_SHARED && nesting === 0) runningFile = this.#fileOf(nextRunning(name));
        this.report.emit("begin", { key: RUNNING, ...this.#identify(root, runningFile, running) });
      })
      .on("test:start", ({ name, nesting }) => {
        reported.splice(nesting, Infinity, name);
        if (IS_SHARED && nesting === 0) reportedFile = this.#fileOf(nextReported(name));
      })
      .on("test:pass", end)
      .on("test:fail", end)
      .on("test:plan", ({ nesting }) => (this.#complete ||= nesting === 0))
      .on("test:diagnostic", ({ message }) => /^(Error|Warning): /.test(message) && this.#strayErrors.push(message));
  }

  /** @param {Test | undefined} test */
  #fileOf(test) {
    return (IS_SHARED && test?.entryFile) || this.file;
  }

  /** @param {Test} root @param {string} file @param {string[]} path */
  #identify(root, file, path) {
    // A subtest exists only while its parent runs, so it cannot run alone.
    const parent = path
      .slice(0, -1)
      .reduce(
        (/** @type {Test | undefined} */ test, name) =>
          test?.subtests.find((subtest) => subtest.name === name && this.#fileOf(subtest) === file),
        root,
      );
    const selector = parent === root || parent?.constructor.name === "Suite" ? stringify(path) : undefined;
    return { file, title: path.join(" > "), name: path.at(-1), selector };
  }

  /** @param {Result} result @param {{file: string, title: string, selector?: string}} identity */
  #end({ skip, todo, expectFailure, details }, identity) {
    this.report.emit("withdraw", { key: RUNNING });
    const excuse = skip ?? todo ?? (details.error ? undefined : expectFailure);
    const failure = excuse === undefined && details.error ? describeError(details.error) : undefined;
    this.#failed ||= failure !== undefined;
    if (details.type === "suite") {
      if (failure === undefined || details.error?.failureType === "subtestsFailed") return;
      this.report.emit("error", { file: identity.file, message: `${identity.title}: ${failure}` });
    } else if (!FILTERED_OUT.test(String(skip))) {
      const outcome = excuse !== undefined ? "skipped" : failure !== undefined ? "failed" : "passed";
      const message = typeof excuse === "string" ? excuse : failure;
      const seconds = details.duration_ms / 1000;
      this.report.emit("end", { key: String(this.#serial++), ...identity, outcome, message, seconds });
      if (outcome === "failed" && options.stopsAtFailure && isSelected(identity.file, identity.selector)) this.#stop();
    }
  }

  #stop() {
    this.#stopped = true;
    writeFileSync(failureMark(this.report.folder), "");
  }

  /** @param {number} status */
  #exit(status) {
    const unexplained = !this.#complete || (status !== 0 && !this.#failed);
    if (unexplained) {
      const cause = this.#strayErrors.join("\n") || `the process exited with status ${status} before its tests ended`;
      this.report.emit("error", { file: this.file, message: cause });
    }
    this.report.emit("finish");
  }
}

/** Node reads its name filter at start-up only, so the file starts again. @param {string} file */
function applyOptions(file) {
  if (options.stopsAtFailure && existsSync(failureMark(String(process.env.REGREEN_REPORTS)))) process.exit(0);
  if (!options.selection || process.env.REGREEN_FILTERED_FILE === file) return;
  const selectors = IS_SHARED
    ? [...options.selection.values()].flatMap((inFile) => [...inFile])
    : options.selection.get(file);
  if (!selectors) process.exit(0);
  const filters = [...selectors].map((each) => `--test-name-pattern=^${escapeRegExp(JSON.parse(each).at(-1))}$`);
  const flags = process.execArgv.filter((flag) => !flag.startsWith("--test-name-pattern=")).concat(filters);
  const env = { ...process.env, REGREEN_FILTERED_FILE: file };
  const rerun = spawnSync(process.execPath, [...flags, ...process.argv.slice(1)], { env, stdio: "inherit" });
  process.exit(rerun.status ?? 1);
}

/** For a process that `node --test` started. @param {string} file */
function attachToTestFile(file) {
  applyOptions(file);
  const report = new Report("node");
  if (process.env.WATCH_REPORT_DEPENDENCIES) {
    report.emit("refused", { message: "node --test is in watch mode and would never end; leave out --watch" });
    process.kill(process.ppid);
    process.exit(1);
  }
  const observer = new Observer(report, file);
  awaitRootTest((root) => observer.listen(root));
}

/** For a script that may turn out to hold tests, or to start the files that do. @param {string} file */
function attachToScript(file) {
  if (file || IS_SHARED) startCoverage(); // modules load before the first test is seen
  awaitRootTest((root, first) => {
    if (first.constructor.name === "FileTest" || !Report.wanted()) return;
    applyOptions(file);
    new Observer(new Report("node"), IS_SHARED ? "" : file).listen(root);
  });
}

module.exports = { attachToScript, attachToTestFile };
