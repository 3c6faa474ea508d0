// Adds the reporter to Vitest's command line. The reporter does the rest.
"use strict";

const { Report } = require("./report.cjs");

const NOT_A_TEST_RUN = /^(list|bench|init|-v|--version|-h|--help)$/;

function attach() {
  const given = process.argv.slice(2);
  if (NOT_A_TEST_RUN.test(given[0] ?? "")) return;
  new Report("vitest");
  const added = [`--reporter=${require.resolve("./vitest_reporter.mjs")}`];
  if (!given.includes("--run")) added.push("--run");
  process.argv.splice(given.includes("--") ? process.argv.indexOf("--") : process.argv.length, 0, ...added);
}

module.exports = { attach };
