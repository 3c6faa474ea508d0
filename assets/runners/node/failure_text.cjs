// Turns what a test threw or compared into text.
"use strict";

const { inspect } = require("node:util");

/** @param {unknown} error @returns {string} */
function describeError(error) {
  if (!(error instanceof Error)) return typeof error === "string" ? error : inspect(error);
  if (error.name === "AssertionError" && error.stack) return error.stack; // its properties only repeat its message
  const wrapped = "failureType" in error && error.cause !== undefined;
  return wrapped ? describeError(error.cause) : inspect(error, { depth: 4 });
}

/** @param {unknown} value */
function describeValue(value) {
  try {
    return inspect(value, { depth: 8, breakLength: 100 });
  } catch {
    return "(a value that throws when it is printed)";
  }
}

/** @param {{expected?: unknown, actual?: unknown}} comparison */
const describeComparison = ({ expected, actual }) =>
  `expected: ${describeValue(expected)}\nactual: ${describeValue(actual)}`;

module.exports = { describeComparison, describeError };
