// Measures which lines each test runs, with V8's block coverage.
"use strict";

const { ScriptLines, pathOf } = require("./script_lines.cjs");
const { appendTo } = require("./report.cjs");

/**
 * @typedef {import("node:inspector").Profiler.ScriptCoverage} ScriptCoverage
 * @typedef {{file?: string, title?: string}} Owner A test, or with no title the code outside tests.
 */

/** @type {Owner} */
const OUTSIDE_TESTS = {};
const RANGES_PER_EVENT = 1000; // so that no string is clipped
// Vitest's vm pools load this module again, and a second reader would reset the counters of the first.
const INSTANCE = Symbol.for("regreen.coverage");

/** @param {Set<number>} lines @returns {string[]} As in "3-5" and "9". */
function rangesOf(lines) {
  const firsts = [...lines].filter((line) => !lines.has(line - 1)).sort((left, right) => left - right);
  return firsts.map((first) => {
    let last = first;
    while (lines.has(last + 1)) last++;
    return last === first ? `${first}` : `${first}-${last}`;
  });
}

class Coverage {
  #session = new (require("node:inspector").Session)();
  #root;
  /** @type {((event: string, fields: object) => void) | undefined} */
  #emit;
  /** Several at once for concurrent or nested tests. @type {Map<unknown, Owner>} */
  #running = new Map();
  /** Turned into lines later, so that no file is read amid a test's mocks. @type {Map<Owner, ScriptCoverage[]>} */
  #counts = new Map();
  /** By script id. @type {Map<string, ScriptLines>} */
  #scripts = new Map();

  /** @param {string} root */
  constructor(root) {
    this.#root = `${root.replace(/\/$/, "")}/`;
    this.#session.connect();
    // Only the debugger gives a script's text as it was compiled.
    this.#post("Debugger.enable");
    this.#post("Debugger.setSkipAllPauses", { skip: true });
    this.#post("Profiler.enable");
    this.#start();
    process.on("exit", () => this.flush());
  }

  /** Child processes and workers inherit the variable, and add to the same report. @param {string} report */
  reportTo(report) {
    process.env.REGREEN_COVERAGE_REPORT = report;
    this.#emit ??= appendTo(report);
  }

  /** @param {unknown} key @param {Owner} owner */
  enter(key, owner = OUTSIDE_TESTS) {
    if (this.#running.has(key)) return;
    this.#takeCounts();
    this.#running.set(key, owner);
  }

  /** @param {unknown} key */
  leave(key) {
    if (!this.#running.has(key)) return;
    this.#takeCounts();
    this.#running.delete(key);
  }

  /** Reports what has run so far, and leaves all tests. @param {Map<string, string>} [mapFiles] By source file. */
  flush(mapFiles) {
    if (!this.#emit) return;
    this.#takeCounts();
    this.#running.clear();
    for (const [owner, counts] of this.#counts) {
      for (const [source, lines] of this.#linesRun(counts, mapFiles)) {
        for (const ranges = rangesOf(lines); ranges.length > 0; ) {
          this.#emit("coverage", { ...owner, source, lines: ranges.splice(0, RANGES_PER_EVENT).join(",") });
        }
      }
    }
    this.#counts.clear();
  }

  /** While it counts, V8 frees no function that has run, and so no test file's sandbox. */
  releaseScripts() {
    this.#scripts.clear();
    this.#post("Profiler.stopPreciseCoverage");
    this.#start();
  }

  #start() {
    this.#post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  /** A session on its own thread answers at once. @param {string} method @param {object} [parameters] @returns {any} */
  #post(method, parameters) {
    let answer;
    this.#session.post(method, parameters, (error, result) => (answer = error ?? result));
    if (/** @type {unknown} */ (answer) instanceof Error) throw answer;
    return answer;
  }

  /** @param {string} path */
  #isInProject(path) {
    return path.startsWith(this.#root) && !path.includes("/node_modules/", this.#root.length - 1);
  }

  #takeCounts() {
    /** @type {ScriptCoverage[]} */
    const all = this.#post("Profiler.takePreciseCoverage").result;
    const counts = all.filter(({ url }) => this.#isInProject(pathOf(url)));
    for (const owner of this.#running.size > 0 ? new Set(this.#running.values()) : [OUTSIDE_TESTS]) {
      if (!this.#counts.has(owner)) this.#counts.set(owner, []);
      this.#counts.get(owner)?.push(...counts);
    }
  }

  /** @param {ScriptCoverage} script @param {Map<string, string>} [mapFiles] */
  #linesOf({ scriptId, url }, mapFiles) {
    let lines = this.#scripts.get(scriptId);
    if (!lines) {
      const file = pathOf(url).replace(/\?[^/]*$/, ""); // Vite adds queries
      const code = this.#post("Debugger.getScriptSource", { scriptId }).scriptSource;
      this.#scripts.set(scriptId, (lines = new ScriptLines(file, code, mapFiles?.get(file))));
    }
    return lines;
  }

  /** @param {ScriptCoverage[]} counts @param {Map<string, string>} [mapFiles] */
  #linesRun(counts, mapFiles) {
    /** @type {Map<string, Set<number>>} */
    const byFile = new Map();
    for (const script of counts) {
      for (const { file, first, last } of this.#linesOf(script, mapFiles).spansRun(script.functions)) {
        const lines = byFile.get(file) ?? new Set();
        for (let line = first; line <= last; line++) lines.add(line);
        byFile.set(file, lines);
      }
    }
    return [...byFile].filter(([file]) => this.#isInProject(file));
  }
}

/** Starts measuring this thread, if regreen asks for it. @returns {Coverage | undefined} */
function startCoverage() {
  const root = process.env.REGREEN_COVERAGE;
  if (root && !(INSTANCE in process)) Object.defineProperty(process, INSTANCE, { value: new Coverage(root) });
  return Reflect.get(process, INSTANCE);
}

module.exports = { startCoverage };
