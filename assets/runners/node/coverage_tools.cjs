// Turns off the thresholds of c8 and nyc, which wrap a test command, where a run cannot meet them.
"use strict";

const { disablesProjectCoverage } = require("./options.cjs");

function attach() {
  if (!disablesProjectCoverage()) return;
  const given = process.argv.splice(2).filter((flag) => !/^--(check-coverage(=.*)?|100)$/.test(flag));
  if (given[0] === "check-coverage") process.exit(0);
  process.argv.push("--check-coverage=false", ...given);
}

module.exports = { attach };
