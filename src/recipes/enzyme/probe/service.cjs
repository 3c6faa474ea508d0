// Answers the Enzyme recipe's requests to a warm Jest. Requests and replies are JSON files.
"use strict";

const { readFileSync, writeFileSync } = require("node:fs");
const { inspectSetup, setupFilesOf } = require("./jest_setup.cjs");
const { askTools } = require("./project_tools.cjs");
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
async function runRounds(jest, { file, files, rounds, new_setup_files: newSetupFiles }) {
  jest.virtualFiles.update(files);
  const fileRun = new TestFileRun(rounds);
  const testFile = jest.testFiles.find(({ path }) => path === file);
  const hooks = fileRun.hooks();
  const declare = hooks.rounds;
  // Jest read its settings when it started, so it does not know a set-up file that the change registers.
  hooks.rounds = (sandbox, body) => {
    for (const path of newSetupFiles) if (!setupFilesOf(testFile.context.config).includes(path)) sandbox.load(path);
    declare(sandbox, body);
  };
  Object.assign(process, { regreen: hooks });
  const result = await jest.run(testFile, { testNamePattern: undefined });
  return { ...fileRun.report(result), loaded: [...jest.virtualFiles.usage.seen].filter((path) => SCRIPT.test(path)) };
}

/** @param {JestServer} jest */
async function answer(jest) {
  const request = JSON.parse(readFileSync(String(process.env.REGREEN_REQUEST), "utf8"));
  try {
    if ("tool" in request) return reply(jest, await askTools(request));
    return reply(jest, await ("rounds" in request ? runRounds : inspectSetup)(jest, request));
  } catch (error) {
    return reply(jest, { error: String(/** @type {Error} */ (error).message ?? error) });
  }
}

/** @param {JestServer} jest */
function start(jest) {
  const projects = jest.testFiles.map(({ path, context: { config } }) => [path, String(config.id ?? config.name)]);
  const setupFiles = new Set(jest.testFiles.flatMap(({ context }) => setupFilesOf(context.config)));
  return reply(jest, { projects: Object.fromEntries(projects), setup_files: [...setupFiles] });
}

/** @type {import("../../../../assets/runners/node/jest_server.cjs").Service} */
module.exports = { answer, prepare: sharePackages, start };
