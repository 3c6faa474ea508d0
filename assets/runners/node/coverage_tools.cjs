// Turns off the thresholds of c8 and nyc, which wrap a test command, where a run cannot meet them.
"use strict";

const { disablesProjectCoverage } = require("./options.cjs");

/** @param {string} script */
function attach(script) {
  if (!disablesProjectCoverage()) return;
  const given = process.argv.splice(2).filter((flag) => !/^--(check-coverage(=.*)?|100)$/.test(flag));
  if (given[0] === "check-coverage") process.exit(0);
  // The code that nyc instruments has no source map, so each test would seem to run all of a file. Its cache
  // would supply such code too.
  if (process.env.REGREEN_COVERAGE && /nyc(\.js)?$/.test(script)) {
    process.argv.push("--instrument=false", "--cache=false", "--all=false");
  }
  process.argv.push("--check-coverage=false", ...given);
}

module.exports = { attach };
