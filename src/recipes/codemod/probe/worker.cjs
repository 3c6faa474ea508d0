// Loads a codemod and applies it, both as jscodeshift's own command does.
"use strict";

const Module = require("node:module");
const { dirname, extname } = require("node:path");
const { setImmediate } = require("node:timers/promises");
const { parentPort, workerData: file } = require("node:worker_threads");
const { jscodeshiftRequire } = require("./packages.cjs");
const { watchPrinter } = require("./printer.cjs");

const load = jscodeshiftRequire(file);
const jscodeshift = load("jscodeshift");
const babelOptions = {
  babelrc: false,
  configFile: false,
  plugins: [load.resolve("@babel/plugin-transform-modules-commonjs")],
  overrides: [
    { test: /\.[cm]?tsx?$/, presets: [load.resolve("@babel/preset-typescript")] },
    { test: /\.[cm]?jsx?$/, presets: [load.resolve("@babel/preset-flow")] },
  ],
};
load("@babel/register")({ ...babelOptions, cache: false, extensions: [".js", ".ts"], ignore: [/node_modules/] });

/** @type {Record<string, string>} */
const PARSERS = { ".ts": "ts", ".mts": "ts", ".cts": "ts", ".tsx": "tsx" };

// jscodeshift's default parser knows nothing of Flow's types. These settings read them, to the same kinds of nodes.
const FLOW = {
  sourceType: "module",
  allowImportExportEverywhere: true,
  allowReturnOutsideFunction: true,
  tokens: true,
  plugins: ["estree", "jsx", ["flow", { all: true }], "decorators-legacy"],
};

/** @type {any} */
let codemod;

/** @type {unknown[]} */
const rejections = [];
process.on("unhandledRejection", (error) => rejections.push(error));

/** @type {import("./printer.cjs").Print[]} */
const prints = [];
watchPrinter(load("recast"), (print) => prints.push(print));

/** @param {string} text */
function compile(text) {
  const { code } = load("@babel/core").transformSync(text, { ...babelOptions, filename: file, retainLines: true });
  const module = /** @type {any} */ (new Module(file));
  module.filename = file;
  module.paths = /** @type {any} */ (Module)._nodeModulePaths(dirname(file));
  module._compile(code, file);
  codemod = module.exports;
  if (typeof (codemod.default ?? codemod) !== "function") throw new Error("The default export must be the transform.");
  return {};
}

/** @param {string} source */
function javaScriptParser(source) {
  try {
    jscodeshift.withParser("babel")(source);
    return "babel";
  } catch {
    return load("jscodeshift/parser/babylon")(FLOW);
  }
}

/** @param {string} path @param {string} source */
async function apply(path, source) {
  rejections.length = prints.length = 0;
  const j = jscodeshift.withParser(codemod.parser ?? PARSERS[extname(path)] ?? javaScriptParser(source));
  /** @type {string[]} */
  const reports = [];
  const api = { j, jscodeshift: j, stats() {}, report: (/** @type {unknown} */ text) => void reports.push(`${text}`) };
  const output = (await (codemod.default ?? codemod)({ path, source }, api, {})) || source;
  if (typeof output !== "string") throw new Error("The transform must return a string, or nothing for no change.");
  // A promise that the transform did not await may have been rejected, leaving the output half done.
  await setImmediate();
  if (rejections.length > 0) throw rejections[0];
  return { output, reports, prints };
}

/** @param {any} error */
function describe(error) {
  const frames = `${error?.stack}`.split("\n").filter((line) => /^\s+at /.test(line) && line.includes(dirname(file)));
  return [`${error}`, ...frames.slice(0, 3)].join("\n").replaceAll(`${dirname(file)}/`, "");
}

parentPort?.on("message", async (message) => {
  try {
    parentPort?.postMessage("codemod" in message ? compile(message.codemod) : await apply(message.path, message.text));
  } catch (error) {
    parentPort?.postMessage({ error: describe(error) });
  }
});
