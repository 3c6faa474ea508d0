// Writes the events that docs/runners.md describes.
"use strict";

// Taken now, since tests may replace them with mocks.
const { closeSync, openSync, readdirSync, writeSync } = require("node:fs");
const { stringify } = JSON;

const KEPT_AT_EACH_END = 8000;
const ASKING_VARIABLES = ["REGREEN_REPORTS", "GTEST_OUTPUT"];
const LONE_SURROGATE = /\p{Surrogate}/gu;

/** @param {string} _name @param {unknown} value */
function clip(_name, value) {
  if (typeof value !== "string") return value;
  const long = value.length > 2 * KEPT_AT_EACH_END;
  const kept = long ? `${value.slice(0, KEPT_AT_EACH_END)} [...] ${value.slice(-KEPT_AT_EACH_END)}` : value;
  return kept.replace(LONE_SURROGATE, "\ufffd");
}

/** @param {string} event @param {object} fields */
const line = (event, fields = {}) => `${stringify({ event, ...fields }, clip)}\n`;

/** @param {string} folder */
function createNextFile(folder) {
  for (let number = readdirSync(folder).length; ; number++) {
    const path = `${folder}/${number}.events`;
    try {
      return { path, descriptor: openSync(path, "ax") };
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
    }
  }
}

/** While one is open, runners that the tests start are not asked for theirs. */
class Report {
  /** The report of the runner in this process. @type {Report} */
  static current;

  static wanted = () => "REGREEN_REPORTS" in process.env;

  /** @param {string} runner @param {string} folder */
  constructor(runner, folder = String(process.env.REGREEN_REPORTS)) {
    if ((process.env.REGREEN_ONLY_RUNNER ?? runner) !== runner) process.exit(0);
    this.folder = folder;
    this.file = createNextFile(folder);
    for (const name of ASKING_VARIABLES) delete process.env[name];
    this.emit("start", { runner });
    Report.current = this;
  }

  /** Synchronous, so that a test that never yields is on record. @param {string} event @param {object} [fields] */
  emit(event, fields) {
    writeSync(this.file.descriptor, line(event, fields));
  }

  close() {
    closeSync(this.file.descriptor);
  }
}

/** For a worker or child process. @param {string} path @returns {(event: string, fields?: object) => void} */
function appendTo(path) {
  const descriptor = openSync(path, "a");
  return (event, fields) => writeSync(descriptor, line(event, fields));
}

module.exports = { Report, appendTo };
