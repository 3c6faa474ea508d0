// Adds the reporter to Vitest's command line. The reporter does the rest.
"use strict";

const { realpathSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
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

/** @returns {Promise<{ReportersMap: Record<string, new (options: unknown) => object>}>} */
async function builtInReporters() {
  const command = pathToFileURL(realpathSync(process.argv[1]));
  const main = await import(new URL("dist/node.js", command).href);
  return main.ReportersMap ? main : import(new URL("dist/reporters.js", command).href); // before Vitest 4.1
}

module.exports = { attach, builtInReporters };
