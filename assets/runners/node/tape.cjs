// Attaches to the list that tape keeps of its tests, so the user's own stream of TAP stays as it is.
"use strict";

const { startCoverage } = require("./coverage.cjs");
const { describeError } = require("./failure_text.cjs");
const { Report } = require("./report.cjs");
const { interceptRequire } = require("./require_hook.cjs");
const { pathOf } = require("./script_lines.cjs");
const { TapeObserver } = require("./tape_observer.cjs");

const MAX_FRAMES = 50;

/** The folder for reports, once this process has claimed it. @type {string | undefined} */
let folder;
/** Opened ahead of the first test. @type {Report | undefined} */
let unused;
/** By harness. One that starts in a test belongs to that test. @type {Map<object, TapeObserver | undefined>} */
const observers = new Map();

function openReport() {
  if (!folder && !Report.wanted()) return undefined;
  const report = new Report("tape", folder);
  folder = report.folder;
  startCoverage()?.reportTo(report.file.path);
  return report;
}

/** @returns {string[]} Innermost first. */
function filesOnStack() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = MAX_FRAMES;
    Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName() ?? "");
    return /** @type {any} */ (new Error().stack);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/** The file that is loading, and not a helper through which it declares its tests. */
function declaringFile() {
  let file = "";
  for (const name of filesOnStack()) {
    if (file && name.startsWith("node:internal/modules/")) break;
    const path = pathOf(name);
    if (path.startsWith("/") && !path.startsWith(__dirname) && !path.includes("/node_modules/")) file = path;
  }
  return file;
}

/** @param {import("node:events")} results */
function observerOf(results) {
  if (!observers.has(results)) {
    const isNested = [...observers.values()].some((observer) => observer?.isInTest);
    const report = isNested ? undefined : (unused ?? openReport());
    unused = undefined;
    observers.set(results, report && new TapeObserver(report, results));
  }
  return observers.get(results);
}

/** tape catches nothing, so an exception ends the process. */
function reportCrashes() {
  /** @type {string | undefined} */
  let crash;
  process.on("uncaughtExceptionMonitor", (error) => {
    crash = process.listenerCount("uncaughtException") === 0 ? describeError(error) : undefined;
  });
  process.on("exit", () => {
    if (crash === undefined) return unused?.emit("finish");
    const inTest = [...observers.values()].find((observer) => observer?.isInTest);
    if (inTest) return inTest.crash(crash);
    const report = unused ?? (folder ? Report.current : openReport());
    report?.emit("error", { message: crash });
    report?.emit("finish");
  });
}

/** @param {boolean} isCommand Whether this process is tape's own command. */
function attach(isCommand) {
  const seen = new WeakSet();
  if (isCommand) {
    unused = openReport();
    reportCrashes();
  }
  let reportsCrashes = isCommand;
  interceptRequire((name, loaded) => {
    if (name !== "./lib/results" || !loaded?.prototype?._watch || seen.has(loaded)) return;
    seen.add(loaded);
    if (!reportsCrashes) reportCrashes();
    reportsCrashes = true;
    const { push } = loaded.prototype;
    /** @param {import("./tape_observer.cjs").Test} test */
    loaded.prototype.push = function (test) {
      observerOf(this)?.follow(test, declaringFile());
      return push.call(this, test);
    };
  });
}

module.exports = { attach };
