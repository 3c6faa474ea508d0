// What regreen asks of a run. docs/runners.md describes the variables.
"use strict";

const { readFileSync } = require("node:fs");

/** @typedef {Map<string, Set<string>>} Selection The selectors of the tests to run, by file. */

/** Reads pairs of fields, each of which ends with a NUL byte. @param {string} path @returns {[string, string][]} */
function readPairs(path) {
  const fields = readFileSync(path, "utf8").split("\0");
  return Array.from({ length: fields.length >> 1 }, (_, pair) => [fields[2 * pair], fields[2 * pair + 1]]);
}

/** @param {string | undefined} path @returns {Selection | undefined} */
function readSelection(path) {
  if (!path) return undefined;
  /** @type {Selection} */
  const selection = new Map();
  for (const [file, selector] of readPairs(path)) selection.set(file, (selection.get(file) ?? new Set()).add(selector));
  return selection;
}

/** A warm runner changes these for each request. */
const options = {
  selection: readSelection(process.env.REGREEN_SELECTION),
  stopsAtFailure: Boolean(process.env.REGREEN_STOP_AT_FAILURE),
};

/** @param {string} file @param {string | undefined} selector */
const isSelected = (file, selector) => !options.selection || Boolean(options.selection.get(file)?.has(selector ?? ""));

/** The project's thresholds would fail a partial run, and V8 has a single set of counters for all who measure. */
const disablesProjectCoverage = () =>
  Boolean(options.selection || options.stopsAtFailure || process.env.REGREEN_COVERAGE || process.env.REGREEN_SERVER);

/** @param {string} text */
const escapeRegExp = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Matches every selected test. @param {Selection} selection @param {(selector: string) => string} pattern */
function namePattern(selection, pattern = escapeRegExp) {
  const selectors = new Set([...selection.values()].flatMap((inFile) => [...inFile]));
  return `^(?:${[...selectors].map((selector) => pattern(selector)).join("|")})$`;
}

module.exports = { disablesProjectCoverage, escapeRegExp, isSelected, namePattern, options, readPairs, readSelection };
