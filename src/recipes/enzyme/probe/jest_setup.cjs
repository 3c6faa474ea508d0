// Reports how Jest is set up for a test file, and what jest-dom would do to its matchers.
"use strict";

const { resolve } = require("node:path");

const MATCHERS = Symbol.for("$$jest-matchers-object");

/**
 * The path given with --config, or "" if Jest searches for its settings. Undefined if they do not come from one file,
 * as when another program starts Jest.
 */
function configArgument() {
  const [, script, ...words] = process.argv;
  if (!/\/(\.bin\/jest|jest(-cli)?\/bin\/jest(\.js)?)$/.test(script)) return undefined;
  if (words.some((word) => /^--(projects|rootDir|setup)/.test(word))) return undefined;
  const flag = words.findIndex((word) => /^(--config|-c)(=|$)/.test(word));
  return flag < 0 ? "" : resolve(/=(.*)/.exec(words[flag])?.[1] ?? words[flag + 1] ?? "");
}

/** The files that run after `expect` is defined. @param {any} config @returns {string[]} */
function setupFilesOf({ setupFilesAfterEnv, setupTestFrameworkScriptFile }) {
  return setupFilesAfterEnv ?? (setupTestFrameworkScriptFile ? [setupTestFrameworkScriptFile] : []);
}

/** Loads jest-dom in a test's sandbox. @param {any} sandbox @param {() => void} loadJestDom */
function effectOfJestDom(sandbox, loadJestDom) {
  // Chai's `expect`, for example, has no `extend`.
  if (typeof sandbox.expect?.extend !== "function" || !sandbox[MATCHERS]) return {};
  const before = { ...sandbox[MATCHERS].matchers };
  loadJestDom();
  const { matchers } = sandbox[MATCHERS];
  const names = Object.keys(matchers).filter((name) => matchers[name] !== before[name]);
  return { added: names.filter((name) => !(name in before)), replaced: names.filter((name) => name in before) };
}

/** @param {import("./service.cjs").JestServer} jest @param {{file: string, files: Record<string, string>}} request */
async function inspectSetup(jest, { file, files }) {
  const testFile = jest.testFiles.find(({ path }) => path === file);
  const { config } = testFile.context;
  let effect = {};
  /** @param {any} sandbox @param {() => void} load */
  const inspect = (sandbox, load) => void (effect = effectOfJestDom(sandbox, load));
  Object.assign(process, { regreen: { inspect } });
  jest.virtualFiles.update(files);
  await jest.run(testFile, { testNamePattern: undefined });
  const configFile = configArgument();
  const isOneProject = jest.testFiles.every(({ context }) => context.config === config);
  return {
    ...effect,
    root: config.rootDir,
    setup_files: setupFilesOf(config),
    config_file: configFile ?? "",
    takes_more_files: configFile !== undefined && isOneProject && Array.isArray(config.setupFilesAfterEnv),
  };
}

module.exports = { inspectSetup, setupFilesOf };
