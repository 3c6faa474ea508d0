// Checks a codemod's types strictly, with the project's TypeScript and its other settings.
"use strict";

const { existsSync } = require("node:fs");
const { dirname, join, relative } = require("node:path");
const { isNative, withNativeCompiler } = require("../../probe/native_typescript.cjs");

/** @typedef {import("../../probe/native_typescript.cjs").TypeProblem} TypeProblem */

const FORCED = { strict: true, noEmit: true, skipLibCheck: true, composite: false, noCheck: false };

/** @type {any} */
let program;
const parsedFiles = new Map();

/** For a project with no tsconfig. Since version 6, installed types are loaded only on request. @param {any} ts */
const usualOptions = (ts) => ({
  target: "es2022",
  module: "commonjs",
  esModuleInterop: true,
  ...(parseInt(ts.version) >= 6 && { types: ["*"] }),
});

/** @param {string} root @param {string} folder @returns {string | undefined} */
function configFor(root, folder) {
  const path = join(folder, "tsconfig.json");
  if (existsSync(path)) return path;
  return relative(root, folder) === "" || folder === dirname(folder) ? undefined : configFor(root, dirname(folder));
}

/** @param {any} ts @param {string} file @param {string | undefined} config */
function compilerOptions(ts, file, config) {
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  const own = config && ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options;
  const options = own || ts.convertCompilerOptionsFromJson(usualOptions(ts), dirname(file)).options;
  return { ...options, ...FORCED, rootDir: undefined };
}

/** @param {any} ts @param {string} file @param {string} text @param {string} [config] @returns {TypeProblem[]} */
function errorsByApi(ts, file, text, config) {
  const options = program?.getCompilerOptions() ?? compilerOptions(ts, file, config);
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (/** @type {string} */ name, /** @type {any} */ version) => {
    if (name === file) return ts.createSourceFile(name, text, version);
    if (!parsedFiles.has(name)) parsedFiles.set(name, read(name, version));
    return parsedFiles.get(name);
  };
  program = ts.createProgram([file], options, host, program);
  const source = program.getSourceFile(file);
  return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map((diagnostic) => ({
    rule: `TS${diagnostic.code}`,
    message: ts.flattenDiagnosticMessageText(diagnostic.messageText, "\n"),
    line: source.getLineAndCharacterOfPosition(diagnostic.start ?? 0).line + 1,
  }));
}

/** @param {any} ts @param {string} root @param {string} file @param {string} text */
function typeErrors(ts, root, file, text) {
  const config = configFor(root, dirname(file));
  if (!isNative(ts)) return errorsByApi(ts, file, text, config);
  // Beside the project's tsconfig, since some defaults are relative to the file that is run.
  const folder = dirname(config ?? file);
  const own = join(folder, "tsconfig.regreen.json");
  const settings = {
    extends: config && "./tsconfig.json",
    compilerOptions: { ...(!config && usualOptions(ts)), ...FORCED, rootDir: "/" },
    files: [relative(folder, file)],
    include: [],
  };
  const files = { [file]: text, [own]: JSON.stringify(settings) };
  return withNativeCompiler({ root, file, files }, (compiler) => compiler.errorsIn(own, file));
}

module.exports = { typeErrors };
