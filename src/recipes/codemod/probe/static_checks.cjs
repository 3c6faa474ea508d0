// Runs ESLint, Prettier and the type checker with the project's settings, on a text that replaces the file on disk.
"use strict";

const { locate } = require("./packages.cjs");
const { typeErrors } = require("./type_check.cjs");

/** @typedef {{tool: string, line: number, message: string}} Problem */
/** @typedef {{codemod: string, problems: Problem[], skipped: string[], crashes: string[]}} Checked */

// ESLint 9's name for the error, and that of earlier versions.
const NO_ESLINT_CONFIG = ["config-file-missing", "no-config-found"];

const linters = new Map();

/** @param {string} file @param {Checked} checked @param {boolean} fix */
async function lint(file, checked, fix) {
  const found = locate(file, "eslint");
  if (!found) return void checked.skipped.push("ESLint is not installed");
  try {
    const { ESLint, loadESLint } = require(found);
    if (!linters.has(fix)) linters.set(fix, new (loadESLint ? await loadESLint() : ESLint)({ fix }));
    if (await linters.get(fix).isPathIgnored(file)) return void checked.skipped.push("ESLint's settings leave it out");
    const [{ output, messages }] = await linters.get(fix).lintText(checked.codemod, { filePath: file });
    checked.codemod = output ?? checked.codemod;
    for (const { severity, fatal, line, message, ruleId } of messages) {
      if (fatal) checked.skipped.push(`ESLint cannot read it: ${message.split("\n")[0]}`);
      else if (severity === 2) checked.problems.push({ tool: "eslint", line, message: `${message} (${ruleId})` });
    }
  } catch (error) {
    const { message, messageTemplate } = /** @type {any} */ (error);
    if (NO_ESLINT_CONFIG.includes(messageTemplate)) checked.skipped.push("ESLint has no settings here");
    else checked.crashes.push(`ESLint did not run: ${message.trim().split("\n")[0]}`);
  }
}

/** @param {string} file @param {Checked} checked @param {boolean} fix */
async function format(file, checked, fix) {
  const found = locate(file, "prettier");
  if (!found) return void checked.skipped.push("Prettier is not installed");
  try {
    const prettier = require(found);
    const options = { ...(await prettier.resolveConfig(file, { editorconfig: true })), filepath: file };
    const formatted = await prettier.format(checked.codemod, options);
    if (fix) checked.codemod = formatted;
    if (formatted !== checked.codemod) checked.problems.push({ tool: "prettier", line: 0, message: "Format it." });
  } catch (error) {
    const { message, loc, codeFrame } = /** @type {any} */ (error);
    const summary = message.split("\n")[0];
    if (loc?.start && codeFrame) checked.problems.push({ tool: "prettier", line: loc.start.line, message: summary });
    else checked.crashes.push(`Prettier did not run: ${summary}`);
  }
}

/** @param {string} root @param {string} file @param {Checked} checked */
function checkTypes(root, file, checked) {
  const found = locate(file, "typescript");
  if (!file.endsWith(".ts")) return void checked.skipped.push("tsc has no types to check in JavaScript");
  if (!found) return void checked.skipped.push("TypeScript is not installed");
  if (!locate(file, "@types/jscodeshift/package.json"))
    return void checked.skipped.push("tsc lacks @types/jscodeshift");
  try {
    for (const { rule, message, line } of typeErrors(require(found), root, file, checked.codemod))
      checked.problems.push({ tool: "tsc", line, message: `${rule}: ${message}` });
  } catch (error) {
    checked.crashes.push(`tsc did not run: ${/** @type {Error} */ (error).message.trim().split("\n")[0]}`);
  }
}

/** @param {string} file @param {{root: string, codemod: string, fixes: boolean}} request */
async function check(file, { root, codemod, fixes }) {
  /** @type {Checked} */
  const checked = { codemod, problems: [], skipped: [], crashes: [] };
  await lint(file, checked, fixes);
  const linted = checked.codemod;
  await format(file, checked, fixes);
  // Formatting may have moved or fixed the linter's findings, so lint again.
  if (checked.codemod !== linted && checked.problems.splice(0).length > 0) await lint(file, checked, false);
  checkTypes(root, file, checked);
  return checked;
}

module.exports = { check };
