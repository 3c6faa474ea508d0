// Keeps Jest warm. Once Jest has found its test files, a service answers a request for each line on stdin.
"use strict";

const { getHeapStatistics, setFlagsFromString } = require("node:v8");
const { runInNewContext } = require("node:vm");
const { onRuntime } = require("./jest_file.cjs");
const moduleCache = require("./jest_module_cache.cjs");
const { ProcessState } = require("./process_state.cjs");
const { onClassLoaded } = require("./require_hook.cjs");
const virtualFiles = require("./virtual_files.cjs");
const { answerRequests } = require("./warm_protocol.cjs");

/**
 * @typedef {any} Jest Jest's own types differ from version to version.
 * @typedef {object} Service Each function gives the rest of its reply's line.
 * @property {(jest: JestServer) => string} start
 * @property {(jest: JestServer) => Promise<string>} answer
 * @property {(runtime: Jest) => void} [prepare] Before each test file loads.
 */

const OVERRIDES = { collectCoverage: false, silent: true, updateSnapshot: "none" };
const LARGEST_HEAP = 1e9;

function isHeapLarge() {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  return used > Math.min(limit / 2, LARGEST_HEAP);
}

/** The flag is turned off again, or later sandboxes would get a global `gc`. */
function collectGarbage() {
  if (globalThis.gc) return globalThis.gc();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  setFlagsFromString("--no-expose-gc");
}

class JestServer {
  virtualFiles = virtualFiles;
  processState = new ProcessState();
  #runner;
  #runTests;
  #watcher;

  /** @param {Jest} runner @param {Function} runTests @param {Jest[]} testFiles @param {Jest} watcher */
  constructor(runner, runTests, testFiles, watcher) {
    this.#runner = runner;
    this.#runTests = runTests;
    this.#watcher = watcher;
    this.testFiles = testFiles;
  }

  /** Jest leaks a little of each file that it runs. Most of a large heap is garbage, though, and a restart is slow. */
  get isLowOnMemory() {
    if (isHeapLarge()) collectGarbage();
    return isHeapLarge();
  }

  /**
   * @param {Jest} testFile @param {object} settings In place of Jest's global ones.
   * @param {Record<string, (parameters: Jest[]) => void>} listeners For the events of single tests.
   * @returns {Promise<import("@jest/test-result").TestResult>}
   */
  async run(testFile, settings, listeners = {}) {
    const { constructor: Runner, _globalConfig: own, _context: context } = this.#runner;
    const runner = new Runner({ ...own, ...OVERRIDES, ...settings }, context);
    for (const [event, listener] of Object.entries(listeners)) runner.on?.(event, listener);
    try {
      return await this.#resultOf(runner, testFile);
    } finally {
      this.processState.restore();
      moduleCache.releaseSandbox();
    }
  }

  /** @param {Jest} runner @param {Jest} testFile @returns {Promise<Jest>} */
  #resultOf(runner, testFile) {
    return new Promise((resolve, reject) => {
      const takesCallbacks = this.#runTests.length > 3;
      if (!takesCallbacks) {
        runner.on("test-file-success", (/** @type {Jest[]} */ [, result]) => resolve(result));
        runner.on("test-file-failure", (/** @type {Jest[]} */ [, error]) => reject(error));
      }
      /** @type {((test: Jest, outcome: Jest) => Promise<void>)[]} */
      const callbacks = [async () => {}, async (_, result) => resolve(result), async (_, error) => reject(error)];
      const rest = [...(takesCallbacks ? callbacks : []), { serial: true }];
      this.#runTests.call(runner, [testFile], this.#watcher, ...rest).catch(reject);
    });
  }
}

/** @param {JestServer} jest @param {Service} service */
function serve(jest, service) {
  // A mutant may throw from anywhere, at any time. A listener would not do, since Jest removes the listeners of others.
  const emit = /** @type {(event: string, ...rest: unknown[]) => boolean} */ (process.emit).bind(process);
  Object.assign(process, {
    emit: (/** @type {string} */ event, /** @type {unknown[]} */ ...rest) =>
      emit(event, ...rest) || event === "uncaughtException" || event === "unhandledRejection",
  });
  return answerRequests(
    () => service.start(jest),
    () => service.answer(jest),
  );
}

/** @param {Service} service */
function attach(service) {
  /** @type {JestServer | undefined} */
  let jest;
  onClassLoaded("jest-runner", ({ prototype }) => {
    const { runTests } = prototype;
    /** @param {Jest[]} testFiles @param {Jest} watcher */
    prototype.runTests = function (testFiles, watcher) {
      return serve((jest = new JestServer(this, runTests, testFiles, watcher)), service);
    };
  });
  onRuntime((runtime) => {
    jest?.processState.trackTimers(runtime._environment.global);
    moduleCache.cacheReads(runtime);
    service.prepare?.(runtime);
  });
  moduleCache.attach();
  virtualFiles.install();
}

module.exports = { JestServer, attach };
