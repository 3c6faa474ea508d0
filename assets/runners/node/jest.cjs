// Adjusts Jest's settings once it has read them. That reaches Jest behind any wrapper, such as react-scripts, and
// keeps the reporters of the project's configuration, which --reporters would replace.
"use strict";

const { startCoverage } = require("./coverage.cjs");
const { labelled, patternOf } = require("./jest_projects.cjs");
const { disablesProjectCoverage, namePattern, options } = require("./options.cjs");
const { Report } = require("./report.cjs");
const { interceptRequire } = require("./require_hook.cjs");

/** @typedef {import("@jest/types").Config.GlobalConfig} Settings */

const DEFAULT_TIMEOUT_MS = 5000;

/** @param {Settings} settings @returns {Settings} */
function adjusted(settings) {
  const { selection, stopsAtFailure } = options;
  /** @type {NonNullable<Settings["reporters"]>} */
  const reporters = [[require.resolve("./jest_reporter.cjs"), {}]];
  return Object.freeze({
    ...settings,
    bail: stopsAtFailure ? 1 : 0,
    watch: false,
    watchAll: false,
    updateSnapshot: settings.updateSnapshot === "all" ? "all" : "none",
    reporters: reporters.concat(settings.reporters ?? [["default", {}]]),
    ...(settings.watch && { onlyChanged: false }),
    ...(disablesProjectCoverage() && { collectCoverage: false }),
    ...(selection && {
      runTestsByPath: true,
      nonFlagArgs: [...selection.keys()],
      testNamePattern: namePattern(selection, patternOf),
      passWithNoTests: true,
      onlyChanged: false,
      onlyFailures: false,
      shard: undefined,
    }),
  });
}

function startReport() {
  const report = new Report("jest");
  process.env.REGREEN_JEST_PID = String(process.pid); // for its workers
  startCoverage()?.reportTo(report.file.path);
  return report;
}

/** @param {any} original The module jest-config, of any version. @param {string} reader */
function observed(original, reader) {
  /** @type {Report | undefined} */
  let report;
  /** @param {import("@jest/types").Config.Argv} flags @param {unknown[]} rest */
  const read = (flags, ...rest) => {
    const onlyLooks = flags.listTests || flags.showConfig || flags.clearCache;
    if (!onlyLooks && Report.wanted()) report = startReport();
    /** @param {{globalConfig: Settings, configs?: {testTimeout?: number, roots?: string[]}[]}} configs */
    const adjust = (configs) => {
      // Each project of a monorepo may have its own timeout.
      for (const project of configs.configs ?? [{}]) {
        const timeout = project.testTimeout ?? configs.globalConfig.testTimeout ?? DEFAULT_TIMEOUT_MS;
        report?.emit("settings", { test_timeout: timeout / 1000 });
      }
      if (report && configs.globalConfig.testNamePattern) report.emit("filtered");
      if (!report) return configs;
      const projects = configs.configs && { configs: labelled(configs.configs) };
      return { ...configs, ...projects, globalConfig: adjusted(configs.globalConfig) };
    };
    // Before Jest 26 the settings are read at once.
    const configs = original[reader](flags, ...rest);
    return configs.then ? configs.then(adjust) : adjust(configs);
  };
  return new Proxy({}, { get: (_, name) => (name === reader ? read : Reflect.get(original, name)) });
}

function attach() {
  interceptRequire((name, loaded, from) => {
    if (name !== "jest-config") return undefined;
    if (/@jest[/+]core/.test(from)) return observed(loaded, "readConfigs");
    // Up to Jest 23, the command line reads each project's settings itself.
    return /jest-cli\/build\/cli\/index/.test(from) && !loaded.readConfigs ? observed(loaded, "readConfig") : undefined;
  });
  require("./jest_file.cjs").attach();
}

module.exports = { attach };
