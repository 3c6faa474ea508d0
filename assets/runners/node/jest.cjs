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

/** @param {typeof import("jest-config")} original */
function observed(original) {
  /** @type {typeof original.readConfigs} */
  const readConfigs = async (flags, ...rest) => {
    const onlyLooks = flags.listTests || flags.showConfig || flags.clearCache;
    if (onlyLooks || !Report.wanted()) return original.readConfigs(flags, ...rest);
    const report = new Report("jest");
    const configs = await original.readConfigs(flags, ...rest);
    if (configs.globalConfig.testNamePattern) report.emit("filtered");
    return { ...configs, globalConfig: adjusted(configs.globalConfig, report) };
  };
  return new Proxy({}, { get: (_, name) => (name === "readConfigs" ? readConfigs : Reflect.get(original, name)) });
}

function attach() {
  const load = Module.prototype.require;
  /** @this {NodeJS.Module} @param {string} name */
  Module.prototype.require = function (name) {
    const loaded = load.call(this, name);
    return name === "jest-config" && /@jest[/+]core/.test(this.filename) ? observed(loaded) : loaded;
  };
}

module.exports = { attach };
