// Runs the project's own ESLint, from version 6 on, with flat or legacy settings.
"use strict";

const { existsSync } = require("node:fs");
const { dirname, join, resolve } = require("node:path");
const { foldersAbove, manifestIn, newFiles, packageFor } = require("./project_files.cjs");
const { WrittenLines } = require("./written_lines.cjs");

/**
 * @typedef {import("./project_tools.cjs").Request} Request
 * @typedef {import("eslint").Linter.LintMessage} Message
 * @typedef {{isIgnored: (file: string) => any, lint: (text: string, file: string) => Promise<Message[]>}} Linter
 */

const FLAT_FILES = ["js", "mjs", "cjs", "ts", "mts", "cts"].map((suffix) => `eslint.config.${suffix}`);
const LEGACY_FILES = ["", ".js", ".cjs", ".json", ".yaml", ".yml"].map((suffix) => `.eslintrc${suffix}`);
const MAX_FIX_PASSES = 10;
const ERROR = 2;
const TESTS_FOLDER = process.cwd();

/** @type {Map<string, Linter>} */
const linters = new Map();

/** @param {string[]} folders @param {string[]} names */
const folderWith = (folders, names) => folders.find((folder) => names.some((name) => existsSync(join(folder, name))));

/** @param {string} file @param {string} cwd @param {boolean} isFlat @returns {Promise<Linter>} */
async function createLinter(file, cwd, isFlat) {
  const eslint = packageFor(file, "eslint");
  if (!eslint) throw new Error("it has settings here, but is not installed");
  let Engine = isFlat ? packageFor(file, "eslint/use-at-your-own-risk")?.FlatESLint : eslint.ESLint;
  if (eslint.loadESLint) Engine = await eslint.loadESLint({ useFlatConfig: isFlat });
  if (!Engine && isFlat) throw new Error("this version does not read eslint.config.js");
  const engine = new (Engine ?? eslint.CLIEngine)({ cwd });
  return {
    isIgnored: (path) => engine.isPathIgnored(path),
    async lint(text, filePath) {
      const results = Engine ? await engine.lintText(text, { filePath }) : engine.executeOnText(text, filePath).results;
      return results[0]?.messages ?? [];
    },
  };
}

/** Undefined if the project has no ESLint settings, or they leave the file out. @param {Request} request */
async function linterFor({ file, root }) {
  const folders = foldersAbove(file, root);
  const flat = folderWith(folders, FLAT_FILES);
  const hasLegacy = folderWith(folders, LEGACY_FILES) ?? folders.some((folder) => manifestIn(folder).eslintConfig);
  if (!flat && !hasLegacy) return undefined;
  // With legacy settings, ESLint reads .eslintignore only in the folder that it runs in.
  const cwd = flat ?? folderWith(folders, [".eslintignore"]) ?? TESTS_FOLDER;
  // Plugins resolve their settings from the process's folder.
  process.chdir(cwd);
  const key = `${Boolean(flat)} ${cwd}`;
  const linter = linters.get(key) ?? (await createLinter(file, cwd, Boolean(flat)));
  linters.set(key, linter);
  return (await linter.isIgnored(file)) ? undefined : linter;
}

/**
 * A resolver in native code sees only the disk, where a change's new files are missing.
 * @param {string} file @param {Message} problem
 */
function missesNewFile(file, { ruleId, message }) {
  const name = /\/no-(unresolved|missing-\w+)$/.test(ruleId ?? "") && /['"](\.[^'"]*)['"]/.exec(message)?.[1];
  const path = name && resolve(dirname(file), name);
  return newFiles().some((added) => added === path || added.replace(/\.\w+$/, "") === path);
}

/** @param {Linter} linter @param {string} file @param {string} text */
async function messagesOf(linter, file, text) {
  return (await linter.lint(text, file)).filter((message) => !missesNewFile(file, message));
}

/**
 * One pass of the fixes that leave the original's lines as they are.
 * @param {string} original @param {string} text @param {Message[]} messages
 */
function withFixes(original, text, messages) {
  const fixes = messages.flatMap(({ fix }) => (fix ? [fix] : [])).sort((a, b) => b.range[1] - a.range[1]);
  if (fixes.length === 0) return text;
  const written = new WrittenLines(original, text);
  let fixed = text;
  let limit = Infinity;
  for (const { range, text: replacement } of fixes) {
    if (range[0] < 0 || range[1] >= limit || !written.meets(range)) continue;
    const candidate = fixed.slice(0, range[0]) + replacement + fixed.slice(range[1]);
    if (written.keepsTheRestIn(candidate)) [fixed, limit] = [candidate, range[0]];
  }
  return fixed;
}

/** As `eslint --fix`, for the written lines alone. @param {Request} request @returns {Promise<string>} */
async function fix(request) {
  const linter = await linterFor(request);
  let { text } = request;
  for (let pass = 0; linter && pass < MAX_FIX_PASSES; pass++) {
    const fixed = withFixes(request.original, text, await messagesOf(linter, request.file, text));
    if (fixed === text) break;
    text = fixed;
  }
  return text;
}

/** The text, with the rules that it fails named in one comment at its head. @param {Request} request */
async function withFailingRulesDisabled(request) {
  const linter = await linterFor(request);
  const rules = new Set();
  let { text } = request;
  // The comment may itself fail a rule, such as a limit on a line's length.
  while (linter) {
    const count = rules.size;
    for (const { ruleId } of await messagesOf(linter, request.file, text)) if (ruleId) rules.add(ruleId);
    if (rules.size === count) break;
    text = `/* eslint-disable ${[...rules].sort().join(", ")} */\n${request.text}`;
  }
  return text;
}

/** @param {Request} request @returns {Promise<import("./project_tools.cjs").Problem[] | undefined>} */
async function errorsOf(request) {
  const linter = await linterFor(request);
  const messages = linter && (await messagesOf(linter, request.file, request.text));
  return messages
    ?.filter(({ severity }) => severity === ERROR)
    .map(({ ruleId, message, line, fatal }) => ({ rule: ruleId ?? "", message, line: line ?? 0, is_fatal: !!fatal }));
}

module.exports = { errorsOf, fix, withFailingRulesDisabled };
