// Answers a warm Jest's requests to run tests on virtual files. The answer is "unsupported" wherever a cold run on
// edited files might end otherwise, and regreen then makes that run and starts Jest again.
"use strict";

const childProcess = require("node:child_process");
const { existsSync } = require("node:fs");
const { extname } = require("node:path");
const workerThreads = require("node:worker_threads");
const { Deadline } = require("./jest_deadline.cjs");
const { patternOf } = require("./jest_projects.cjs");
const Reporter = require("./jest_reporter.cjs");
const { namePattern, options } = require("./options.cjs");
const { Report } = require("./report.cjs");
const tsJest = require("./ts_jest.cjs");
const { readRequest } = require("./warm_protocol.cjs");

/** @typedef {import("./jest_server.cjs").JestServer} JestServer */

/** Includes what Node imported as an ES module before the first request. @type {Set<string>} */
let usedAtStart;
/** @type {Deadline | undefined} */
let deadline;
let startedProcess = false;

/** Another process or thread reads the files on the disk. */
function watchForProcesses() {
  /** @type {ProxyHandler<Function>} */
  const handler = {
    apply: (...call) => ((startedProcess = true), Reflect.apply(...call)),
    construct: (...call) => ((startedProcess = true), Reflect.construct(...call)),
  };
  /** @type {[any, string[]][]} */
  const starters = [
    [childProcess, ["execFileSync", "execSync", "spawnSync"]],
    [childProcess.ChildProcess.prototype, ["spawn"]],
    [workerThreads, ["Worker"]],
  ];
  for (const [owner, names] of starters) for (const name of names) owner[name] = new Proxy(owner[name], handler);
}

/**
 * Jest's caches know which files exist and what the settings are, and its own modules load once.
 * @param {JestServer} jest @param {[string, string]} file
 */
function canReplace(jest, [path, text]) {
  const extension = extname(path).slice(1);
  const isCode = jest.testFiles.some(({ context }) => context.config.moduleFileExtensions.includes(extension));
  const isLoaded = path in require.cache || usedAtStart.has(path);
  const exists = text !== "" && existsSync(path); // a deleted file comes as an empty text
  return isCode && extension !== "json" && exists && !isLoaded && !tsJest.hasConstantEnums(text);
}

/** A file that no test read may be a setting, or a build's source. @param {JestServer} jest @param {string} path */
function wasReplaced({ virtualFiles: { usage } }, path) {
  return usage.read.has(path) && !usage.onDisk.has(path) && !(path in require.cache) && !startedProcess;
}

/** @param {any} error @returns {any} */
function failedResult(error) {
  const message = String(error?.message ?? error);
  const stack = String(error?.stack ?? "");
  return { testResults: [], testExecError: { message: stack.includes(message) ? stack : `${message}\n${stack}` } };
}

/** @param {JestServer} jest @param {any} file @param {Reporter} reporter @returns {Promise<boolean>} If it passed. */
async function runFile(jest, file, reporter) {
  const selectors = options.selection?.get(file.path);
  const settings = selectors ? { testNamePattern: namePattern(new Map([[file.path, selectors]]), patternOf) } : {};
  /** @type {Record<string, (parameters: any[]) => void>} */
  const listeners = {
    "test-case-start": ([, test]) => deadline?.hasPassed || reporter.onTestCaseStart(file, test),
    "test-case-result": ([, result]) => deadline?.hasPassed || reporter.onTestCaseResult(file, result),
  };
  let result = await jest.run(file, settings, listeners).catch(failedResult);
  if (deadline?.hasPassed) return false;
  if (result.testResults.length === 0 && !result.testExecError) result = failedResult("the file has no test");
  reporter.onTestResult(file, result);
  if (result.snapshot?.unchecked || result.snapshot?.unmatched) process.exitCode = 1; // as Jest's scheduler has it
  return !result.testExecError && result.numFailingTests === 0;
}

/** @param {JestServer} jest @param {any[]} testFiles */
async function runFiles(jest, testFiles) {
  const report = new Report("jest", Report.current.folder);
  const reporter = new Reporter();
  let passed = true;
  process.exitCode = 0; // Jest sets it when a test logs or imports after its end
  for (const file of testFiles) {
    passed = (await runFile(jest, file, reporter)) && passed;
    if (deadline?.hasPassed || (!passed && options.stopsAtFailure)) break;
  }
  const timedOut = deadline?.hasPassed;
  if (!timedOut) reporter.onRunComplete();
  report.close();
  return timedOut ? "timeout" : `exit ${passed ? process.exitCode : 1}`;
}

/** @param {JestServer} jest */
async function answer(jest) {
  const { files, seconds } = readRequest();
  const testFiles = jest.testFiles.filter(({ path }) => options.selection?.has(path) ?? true);
  const knowsTests = !options.selection || new Set(testFiles.map(({ path }) => path)).size === options.selection.size;
  const isSound = !deadline?.interruptedCompiler && !jest.isLowOnMemory && !(await jest.processState.hasOpenHandles());
  if (!isSound || !knowsTests || !files.every((file) => canReplace(jest, file))) return "unsupported";

  jest.virtualFiles.update(Object.fromEntries(files));
  deadline = new Deadline(seconds);
  startedProcess = false;
  const outcome = await runFiles(jest, testFiles);
  const isFaithful = files.every(([path]) => wasReplaced(jest, path));
  jest.virtualFiles.update(Object.fromEntries(files.map(([path]) => [path, null])));
  for (const [path] of files) tsJest.reload(path);
  return isFaithful ? outcome : "unsupported";
}

/** @param {JestServer} jest */
function start(jest) {
  usedAtStart = new Set(jest.virtualFiles.usage.onDisk);
  Report.current.close();
  return "ready";
}

watchForProcesses();
tsJest.attach();

/** @type {import("./jest_server.cjs").Service} */
module.exports = { answer, prepare: (runtime) => deadline?.apply(runtime), start };
