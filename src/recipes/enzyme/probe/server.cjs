// Keeps Jest warm. Once Jest has found its test files, it runs them on request: one for each line on stdin. Requests
// and replies are JSON files.
"use strict";

const { readFileSync, writeFileSync, writeSync } = require("node:fs");
const Module = require("node:module");
const { createInterface } = require("node:readline");
const { getHeapStatistics } = require("node:v8");
const { format } = require("./format.cjs");
const standIns = require("./stand_ins.cjs");
const { Visit } = require("./visit.cjs");

/** Jest's own types differ from version to version. @typedef {any} Jest */

const OVERRIDES = { collectCoverage: false, silent: true, updateSnapshot: "none", testNamePattern: undefined };

/** @param {Jest} runner @param {Function} runTests @param {Jest} test @param {Jest} watcher @returns {Promise<Jest>} */
function runOne(runner, runTests, test, watcher) {
  const fresh = new runner.constructor({ ...runner._globalConfig, ...OVERRIDES }, runner._context);
  return new Promise((resolve, reject) => {
    const takesCallbacks = runTests.length > 3;
    if (!takesCallbacks) {
      fresh.on("test-file-success", (/** @type {Jest[]} */ [, result]) => resolve(result));
      fresh.on("test-file-failure", (/** @type {Jest[]} */ [, error]) => reject(error));
    }
    /** @type {((test: Jest, outcome: Jest) => Promise<void>)[]} */
    const callbacks = [async () => {}, async (_, result) => resolve(result), async (_, error) => reject(error)];
    runTests.call(fresh, [test], watcher, ...(takesCallbacks ? callbacks : []), { serial: true }).catch(reject);
  });
}

/** @param {object} answer */
function reply(answer) {
  // Jest leaks a little of each file that it runs.
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  writeFileSync(
    String(process.env.REGREEN_REPLY),
    JSON.stringify({ ...answer, tired: used > Math.min(limit / 2, 1e9) }),
  );
  writeSync(1, "\nregreen: the reply is ready\n");
}

/** @param {Jest} runner @param {Function} runTests @param {Jest[]} tests @param {Jest} watcher */
async function serve(runner, runTests, tests, watcher) {
  // A planted fault may throw from anywhere.
  process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
  reply({ files: tests.map((test) => test.path) });
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  while (!(await lines.next()).done) {
    const request = JSON.parse(readFileSync(String(process.env.REGREEN_REQUEST), "utf8"));
    try {
      if ("format" in request) {
        reply({ text: await format(request.file, request.original, request.format) });
        continue;
      }
      standIns.update(request.files);
      const visit = new Visit(request.rounds);
      Object.assign(process, { regreen: visit.hooks() });
      const test = tests.find(({ path }) => path === request.file);
      reply({ ...visit.account(await runOne(runner, runTests, test, watcher)), loaded: standIns.takeLoaded() });
    } catch (error) {
      reply({ error: String(/** @type {Error} */ (error).message ?? error) });
    }
  }
  process.exit(0);
}

function attach() {
  const load = Module.prototype.require;
  /** @this {NodeJS.Module} @param {string} name */
  Module.prototype.require = function (name) {
    const loaded = load.call(this, name);
    if (!/(^|\/)jest-runner(\/build\/index\.js)?$/.test(name)) return loaded;
    const { prototype } = loaded.default ?? loaded;
    const { runTests } = prototype;
    /** @param {Jest[]} tests @param {Jest} watcher */
    prototype.runTests = function (tests, watcher) {
      return serve(this, runTests, tests, watcher);
    };
    Module.prototype.require = load;
    return loaded;
  };
  standIns.install();
}

module.exports = { attach };
