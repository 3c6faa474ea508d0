// Attaches to Mocha's own classes. That reaches Mocha behind any wrapper or script, and leaves the one reporter that it
// allows to the user.
"use strict";

const { resolve } = require("node:path");
const { startCoverage } = require("./coverage.cjs");
const { describeError } = require("./failure_text.cjs");
const { MochaObserver } = require("./mocha_observer.cjs");
const { options } = require("./options.cjs");
const { Report, appendTo } = require("./report.cjs");
const { interceptRequire } = require("./require_hook.cjs");

/**
 * @typedef {any} Mocha Mocha's classes or their instances, which differ from version to version.
 * @typedef {(event: string, fields?: object) => void} Emit
 */

const MAIN_MODULE = /(^|\/)mocha(\.c?js)?$/;
const COMMAND_MODULE = /^\.\/run-helpers(\.c?js)?$/;

/** The folder for reports, once this process has claimed it. @type {string | undefined} */
let folder;
/** Adds to the report that is not finished yet, if any. @type {Emit | undefined} */
let emit;
/** A Mocha that starts while this one loads or runs belongs to a test. @type {Mocha} */
let observed;
let isWorker = false;

/** A script may run Mocha several times, and each run has its own report. */
function openReport() {
  if (emit || !(folder || Report.wanted())) return;
  const report = new Report("mocha", folder);
  folder = report.folder;
  emit = (event, fields) => report.emit(event, fields);
  Object.assign(process.env, { REGREEN_MOCHA_PID: process.pid, REGREEN_MOCHA_REPORT: report.file.path }); // for workers
  startCoverage()?.reportTo(report.file.path);
}

function endRun() {
  startCoverage()?.flush();
  observed = undefined;
  if (isWorker) return;
  emit?.("finish");
  emit = undefined;
}

/** @param {Mocha} mocha @returns {boolean} Whether its tests are to be reported. */
function claim(mocha) {
  if (!observed) openReport();
  if (emit) observed ??= mocha;
  return observed === mocha;
}

/** Mocha runs no test once a file has failed to load. @param {Mocha} prototype @param {string} method */
function observeLoading(prototype, method) {
  const load = prototype[method];
  if (!load) return;
  /** @param {unknown[]} parameters */
  prototype[method] = function (...parameters) {
    if (!claim(this)) return load.apply(this, parameters);
    let file = "";
    this.suite.on("pre-require", (/** @type {unknown} */ _, /** @type {string} */ path) => (file = resolve(path)));
    const fail = (/** @type {unknown} */ error) => {
      emit?.("error", { file, message: describeError(error) });
      endRun();
      throw error;
    };
    try {
      return load.apply(this, parameters)?.catch(fail);
    } catch (error) {
      return fail(error);
    }
  };
}

/** The workers report their own tests, which this process hears of only as each file ends. @param {Mocha} runner */
function observeParallelRun(runner) {
  const { fail } = runner;
  /** @param {unknown[]} parameters */
  runner.fail = (...parameters) => {
    emit?.("error", { message: describeError(parameters[1]) });
    return fail.apply(runner, parameters);
  };
  runner.once("end", endRun);
}

/** @param {Mocha} Mocha */
function observeRuns({ prototype, Runner }) {
  const { run } = prototype;
  /** @this {Mocha} @param {unknown[]} parameters */
  prototype.run = function (...parameters) {
    if (!claim(this)) return run.apply(this, parameters);
    const isParallel = Boolean(this._runnerClass) && this._runnerClass !== Runner;
    // Otherwise all files load, since any of them may hold hooks or globals that the others need.
    if (isParallel) this.files = this.files.filter((/** @type {string} */ file) => isNeeded(resolve(file)));
    const runner = run.apply(this, parameters);
    if (isParallel) observeParallelRun(runner);
    return runner;
  };

  const { run: start } = Runner.prototype;
  /** @param {unknown[]} parameters */
  Runner.prototype.run = function (...parameters) {
    if (emit && this.suite === observed?.suite) {
      new MochaObserver(emit, observed.options).listen(this);
      this.prependOnceListener("end", endRun);
    }
    return start.apply(this, parameters);
  };
}

/** @param {string} file */
const isNeeded = (file) => options.selection?.has(file) ?? true;

/** @param {Mocha} command The functions behind Mocha's command line. */
function observeCommand(command) {
  const { handleRequires, runMocha } = command;
  /** @param {unknown[]} parameters */
  command.handleRequires = (...parameters) => {
    openReport(); // the files of --require may load the project's code, or fail
    return handleRequires(...parameters);
  };
  /** @param {Mocha} mocha @param {object} flags */
  command.runMocha = (mocha, flags) => runMocha(mocha, emit ? Object.assign(flags, { watch: false }) : flags);
}

function attach() {
  const seen = new WeakSet();
  const isNew = (/** @type {object} */ loaded) => !seen.has(loaded) && seen.add(loaded);
  interceptRequire((name, loaded) => {
    if (MAIN_MODULE.test(name) && loaded?.Runner && loaded.prototype?.loadFiles && isNew(loaded)) {
      observeLoading(loaded.prototype, "loadFiles");
      observeLoading(loaded.prototype, "loadFilesAsync");
      observeRuns(loaded);
    } else if (COMMAND_MODULE.test(name) && loaded?.runMocha && isNew(loaded)) {
      observeCommand(loaded);
    }
  });
}

/** For a process that --parallel started. @param {string} report */
function attachToWorker(report) {
  isWorker = true;
  emit = appendTo(report);
  attach();
}

module.exports = { attach, attachToWorker };
