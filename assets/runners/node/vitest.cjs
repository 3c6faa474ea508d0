// Adds the reporter to Vitest's command line. The reporter does the rest.
"use strict";

const { realpathSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { disablesProjectCoverage } = require("./options.cjs");
const { Report } = require("./report.cjs");

const NOT_A_TEST_RUN = /^(list|bench|init|-v|--version|-h|--help)$/;

// Recent releases of Vite load no file from outside the project, but leave a data URL to Node.
const REPORTER_FILE = pathToFileURL(require.resolve("./vitest_reporter.mjs"));
const REPORTER = `data:text/javascript,${encodeURIComponent(`export { default } from "${REPORTER_FILE}";`)}`;

/** Vitest sets up its coverage before it calls any reporter, and refuses a flag that is given twice. */
function removeCoverageSwitches() {
  for (let index = process.argv.length - 1; index >= 2; index--) {
    if (!/^--(no-)?coverage(\.enabled)?(=|$)/.test(process.argv[index])) continue;
    process.argv.splice(index, /^(true|false)$/.test(process.argv[index + 1]) ? 2 : 1);
  }
}

function attach() {
  const given = process.argv.slice(2);
  if (NOT_A_TEST_RUN.test(given[0] ?? "")) return;
  new Report("vitest");
  const added = [`--reporter=${REPORTER}`];
  if (!given.includes("--run")) added.push("--run");
  if (disablesProjectCoverage()) {
    removeCoverageSwitches();
    added.push("--coverage.enabled=false");
  }
  process.argv.splice(given.includes("--") ? process.argv.indexOf("--") : process.argv.length, 0, ...added);
}

/** @returns {Promise<{ReportersMap: Record<string, new (options: unknown) => object>}>} */
async function builtInReporters() {
  const command = pathToFileURL(realpathSync(process.argv[1]));
  const main = await import(new URL("dist/node.js", command).href);
  return main.ReportersMap ? main : import(new URL("dist/reporters.js", command).href); // before Vitest 4.1
}

module.exports = { REPORTER, attach, builtInReporters };
