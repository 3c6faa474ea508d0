// Jest reads and compiles every module again for each test file, its own test framework included. This does so once.
"use strict";

const vm = require("node:vm");
const { interceptRequire } = require("./require_hook.cjs");

/** @typedef {vm.ScriptOptions & {filename: string, importModuleDynamically: any}} Options */

/** The last text of each file. @type {Map<string, {code: string, script: vm.Script}>} */
const scripts = new Map();
/** By file, the running sandbox's handler of import(). @type {Map<string, Function>} */
const importers = new Map();

/** The texts of installed packages, by file. @type {Map<string, string>} */
const packageTexts = new Map();

/** @param {string} filename @returns {any} Made apart, so that it holds on to no sandbox. */
function importerOf(filename) {
  return (/** @type {unknown[]} */ ...parameters) => importers.get(filename)?.(...parameters);
}

/** @param {string} code @param {Options} options @param {[string, string]} wrapper */
function compile(code, options, [before, after] = ["", ""]) {
  const { filename } = options;
  let entry = scripts.get(filename);
  if (entry?.code !== code) {
    const settings = { ...options, importModuleDynamically: importerOf(filename) };
    entry = { code, script: new vm.Script(before + code + after, settings) };
    scripts.set(filename, entry);
  }
  importers.set(filename, options.importModuleDynamically);
  return entry.script;
}

/** Tests get their `vm` from Jest too. @param {any} options */
const isForModule = (options) => options?.filename && typeof options.importModuleDynamically === "function";

const cachingVm = {
  ...vm,
  // Up to Jest 29.
  Script: new Proxy(vm.Script, {
    construct: (Script, [code, options], Subclass) =>
      isForModule(options) ? compile(code, options) : Reflect.construct(Script, [code, options], Subclass),
  }),
  /** From Jest 30. @param {string} code @param {string[]} parameters @param {any} options */
  compileFunction(code, parameters, options) {
    if (!isForModule(options) || !options.parsingContext) return vm.compileFunction(code, parameters, options);
    const { parsingContext, ...rest } = options;
    const before = `(function (${parameters}) {`;
    try {
      return compile(code, { ...rest, columnOffset: -before.length }, [before, "\n})"]).runInContext(parsingContext);
    } catch {
      return vm.compileFunction(code, parameters, options); // for the error that Jest expects
    }
  },
};

function attach() {
  interceptRequire((_, loaded, from) => (loaded === vm && from.includes("/jest-runtime/") ? cachingVm : undefined));
}

/** Tests may write the project's own files, so those are read each time. @param {any} runtime Of jest-runtime. */
function cacheReads(runtime) {
  const reader = runtime.fileCache ?? runtime;
  const { readFile } = reader;
  if (!readFile) return;
  reader.readFile = (/** @type {string} */ path) => {
    if (!path.includes("/node_modules/")) return readFile.call(reader, path);
    if (!packageTexts.has(path)) packageTexts.set(path, readFile.call(reader, path));
    return packageTexts.get(path);
  };
}

const releaseSandbox = () => importers.clear();

module.exports = { attach, cacheReads, releaseSandbox };
