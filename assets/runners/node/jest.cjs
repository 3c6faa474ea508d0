// Adjusts Jest's settings once it has read them. That reaches Jest behind any wrapper, such as react-scripts, and
// keeps the reporters of the project's configuration, which --reporters would replace.
"use strict";

const Module = require("node:module");
const { Report, escapeRegExp } = require("./report.cjs");

/** @typedef {import("@jest/types").Config.GlobalConfig} Settings */

/** @param {Settings} settings @param {Report} report @returns {Settings} */
function adjusted(settings, { only }) {
  /** @type {NonNullable<Settings["reporters"]>} */
  const reporters = [[require.resolve("./jest_reporter.cjs"), {}]];
  return Object.freeze({
    ...settings,
    bail: 0,
    watch: false,
    watchAll: false,
    updateSnapshot: settings.updateSnapshot === "all" ? "all" : "none",
    reporters: reporters.concat(settings.reporters ?? [["default", {}]]),
    ...(settings.watch && { onlyChanged: false }),
    ...(only && {
      runTestsByPath: true,
      nonFlagArgs: [only.file],
      testNamePattern: `^${escapeRegExp(only.selector)}$`,
      passWithNoTests: true,
      collectCoverage: false,
    }),
  });
}

/** @param {any} original The module jest-config, of any version. @param {string} reader */
function observed(original, reader) {
  /** @type {Report | undefined} */
  let report;
  /** @param {import("@jest/types").Config.Argv} flags @param {unknown[]} rest */
  const read = (flags, ...rest) => {
    const onlyLooks = flags.listTests || flags.showConfig || flags.clearCache;
    if (!onlyLooks && Report.wanted()) report = new Report("jest");
    /** @param {{globalConfig: Settings}} configs */
    const adjust = (configs) => {
      if (report && configs.globalConfig.testNamePattern) report.emit("filtered");
      return report ? { ...configs, globalConfig: adjusted(configs.globalConfig, report) } : configs;
    };
    // Before Jest 26 the settings are read at once.
    const configs = original[reader](flags, ...rest);
    return configs.then ? configs.then(adjust) : adjust(configs);
  };
  return new Proxy({}, { get: (_, name) => (name === reader ? read : Reflect.get(original, name)) });
}

function attach() {
  const load = Module.prototype.require;
  /** @this {NodeJS.Module} @param {string} name */
  Module.prototype.require = function (name) {
    const loaded = load.call(this, name);
    if (name !== "jest-config") return loaded;
    if (/@jest[/+]core/.test(this.filename)) return observed(loaded, "readConfigs");
    // Up to Jest 23, the command line reads each project's settings itself.
    return /jest-cli\/build\/cli\/index/.test(this.filename) && !loaded.readConfigs
      ? observed(loaded, "readConfig")
      : loaded;
  };
}

module.exports = { attach };
