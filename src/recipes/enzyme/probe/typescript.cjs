// Checks types with the project's own compiler and tsconfig. Parsed files are kept from request to request.
"use strict";

const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { isNative, withNativeCompiler } = require("../../probe/native_typescript.cjs");
const { foldersAbove, newFiles, packageFor } = require("./project_files.cjs");

/**
 * @typedef {import("./project_tools.cjs").Request} Request
 * @typedef {typeof import("typescript")} Compiler
 * @typedef {import("typescript").ParsedCommandLine} Config
 * @typedef {import("typescript").Program} Program
 * @typedef {{program?: Program, added?: string, sources: Map<string, import("typescript").SourceFile>}} Build
 */

const CONFIG_FILES = ["tsconfig.json", "tsconfig.test.json", "tsconfig.spec.json", "tsconfig.jest.json"];
const TYPED_FILE = /\.[cm]?tsx?$/;
const NO_INPUTS = [18002, 18003];

/** By the path of the tsconfig. @type {Map<string, Build>} */
const builds = new Map();

/** @param {Compiler} ts @param {import("typescript").Diagnostic} diagnostic */
const messageOf = (ts, diagnostic) => ts.flattenDiagnosticMessageText(diagnostic.messageText, "\n");

/**
 * Each of these configs, followed by those that it refers to.
 * @param {Compiler} ts @param {string[]} paths @returns {Generator<[string, Config]>}
 */
function* configsFrom(ts, paths, seen = new Set()) {
  /** @param {import("typescript").Diagnostic} diagnostic */
  const refuse = (diagnostic) => {
    throw new Error(messageOf(ts, diagnostic));
  };
  for (const path of paths) {
    if (seen.has(path)) continue;
    seen.add(path);
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: refuse };
    const config = ts.getParsedCommandLineOfConfigFile(path, {}, host);
    if (!config) continue;
    config.errors.filter(({ code }) => !NO_INPUTS.includes(code)).forEach(refuse);
    yield [path, config];
    yield* configsFrom(ts, (config.projectReferences ?? []).map(ts.resolveProjectReferencePath), seen);
  }
}

/** @param {Compiler} ts @param {string} path @param {Config} config */
function programOf(ts, path, { fileNames, options, projectReferences }) {
  /** @type {Build} */
  const build = builds.get(path) ?? { sources: new Map() };
  builds.set(path, build);
  const host = ts.createCompilerHost(options);
  const parse = host.getSourceFile;
  host.getSourceFile = (name, ...rest) => {
    const known = build.sources.get(name);
    if (known && (name.includes("/node_modules/") || known.text === host.readFile(name))) return known;
    const source = parse(name, ...rest);
    if (source) build.sources.set(name, source);
    return source;
  };
  // An old program remembers which imports it could not resolve.
  const added = newFiles().join();
  const oldProgram = added === build.added ? build.program : undefined;
  build.program = ts.createProgram({ rootNames: fileNames, options, projectReferences, host, oldProgram });
  build.added = added;
  return build.program;
}

/** @param {Request} request @param {string[]} paths @param {boolean} isTyped */
function errorsOfNativeCompiler({ root, file, text, files }, paths, isTyped) {
  return withNativeCompiler({ root, file, files: { ...files, [file]: text } }, (compiler) => {
    // A set's iterator also visits what is added on the way.
    const configs = new Set(paths);
    for (const path of configs) {
      const settings = compiler.settingsOf(path);
      if (settings.files.includes(file) && (isTyped || settings.checks_js)) return compiler.errorsIn(path, file);
      for (const reference of settings.references) configs.add(reference);
    }
    return undefined;
  });
}

/**
 * Undefined if no tsconfig covers the file.
 * @param {Request} request @returns {import("./project_tools.cjs").Problem[] | undefined}
 */
function errorsOf(request) {
  const { file, root } = request;
  const paths = foldersAbove(file, root)
    .flatMap((folder) => CONFIG_FILES.map((name) => join(folder, name)))
    .filter((path) => existsSync(path));
  if (paths.length === 0) return undefined;
  const isTyped = TYPED_FILE.test(file) || /^\s*\/\/\s*@ts-check\b/m.test(readFileSync(file, "utf8"));
  /** @type {Compiler | undefined} */
  const ts = packageFor(file, "typescript");
  if (!ts && !isTyped) return undefined;
  if (!ts) throw new Error("there is a tsconfig, but TypeScript is not installed");
  if (isNative(ts)) return errorsOfNativeCompiler(request, paths, isTyped);
  for (const [path, config] of configsFrom(ts, paths)) {
    if (!config.fileNames.includes(file) || !(isTyped || config.options.checkJs)) continue;
    const program = programOf(ts, path, config);
    const source = program.getSourceFile(file);
    if (!source) continue;
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)]
      .filter(({ category }) => category === ts.DiagnosticCategory.Error)
      .map((diagnostic) => ({
        rule: `TS${diagnostic.code}`,
        message: messageOf(ts, diagnostic),
        line: source.getLineAndCharacterOfPosition(diagnostic.start ?? 0).line + 1,
      }));
  }
  return undefined;
}

module.exports = { errorsOf };
