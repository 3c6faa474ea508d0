// Answers the Enzyme recipe's requests to a warm Jest. Requests and replies are JSON files.
"use strict";

const { readFileSync, writeFileSync } = require("node:fs");
const { format } = require("./format.cjs");
const { TestFileRun } = require("./test_file_run.cjs");
const { sharePackages } = require("./shared_packages.cjs");

/** @typedef {import("../../../../assets/runners/node/jest_server.cjs").JestServer} JestServer */

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** @param {JestServer} jest @param {object} fields */
function reply(jest, fields) {
  writeFileSync(String(process.env.REGREEN_REPLY), JSON.stringify({ ...fields, is_low_on_memory: jest.isLowOnMemory }));
  return "written";
}

/** @param {JestServer} jest @param {any} request */
async function runRounds(jest, { file, files, rounds }) {
  jest.virtualFiles.update(files);
  const fileRun = new TestFileRun(rounds);
  Object.assign(process, { regreen: fileRun.hooks() });
  const testFile = jest.testFiles.find(({ path }) => path === file);
  const result = await jest.run(testFile, { testNamePattern: undefined });
  return { ...fileRun.report(result), loaded: [...jest.virtualFiles.usage.seen].filter((path) => SCRIPT.test(path)) };
}

/** @param {JestServer} jest */
async function answer(jest) {
  const request = JSON.parse(readFileSync(String(process.env.REGREEN_REQUEST), "utf8"));
  try {
    if ("format" in request) return reply(jest, { text: await format(request.file, request.original, request.format) });
    return reply(jest, await runRounds(jest, request));
  } catch (error) {
    return reply(jest, { error: String(/** @type {Error} */ (error).message ?? error) });
  }
}

/** @type {import("../../../../assets/runners/node/jest_server.cjs").Service} */
module.exports = {
  answer,
  prepare: sharePackages,
  start: (jest) => reply(jest, { files: jest.testFiles.map(({ path }) => path) }),
};
