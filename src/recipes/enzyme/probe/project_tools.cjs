// Runs the project's ESLint, Prettier and type checker in a process beside Jest. Within Jest's process they would read
// the instrumented copies of files, and their memory would make Jest restart.
"use strict";

const { fork } = require("node:child_process");

/**
 * @typedef {object} Request
 * @property {"format" | "eslint" | "tsc"} tool
 * @property {string} root
 * @property {string} file
 * @property {string} text
 * @property {Record<string, string>} files The texts that replace other files.
 * @property {string} original For "format": the file before the migration, or "" for a new file.
 * @property {boolean} uses_eslint For "format".
 * @property {boolean} disables_rules For "format": whether rules that still fail are disabled in a comment.
 *
 * @typedef {{rule: string, message: string, line: number, is_fatal?: boolean}} Problem
 * @typedef {{text?: string, problems?: Problem[], failure?: string}} Reply
 */

/** @param {any} error */
const summaryOf = (error) =>
  String(error?.message ?? error)
    .trim()
    .split("\n")[0];

/** @param {Request} request @returns {Promise<Reply>} */
async function formatted(request) {
  const eslint = require("./eslint.cjs");
  const { format } = require("./format.cjs");
  /** @type {Reply & {text: string}} */
  const reply = { text: request.text };
  try {
    reply.text = await format(request);
  } catch (error) {
    // A syntax error has a place, and is for the judge to report.
    if (!(/** @type {any} */ (error).loc?.start)) reply.failure = summaryOf(error);
  }
  if (!request.uses_eslint) return reply;
  const current = () => ({ ...request, text: reply.text });
  try {
    const fixed = await eslint.fix(current());
    if (fixed !== reply.text) {
      reply.text = await format({ ...request, text: fixed }).catch(() => fixed);
      // Where the two tools disagree, ESLint has the last word, since its errors reject a change.
      if (reply.text !== fixed) reply.text = await eslint.fix(current());
    }
    if (request.disables_rules) reply.text = await eslint.withFailingRulesDisabled(current());
  } catch {
    // The `eslint` check meets the same failure, and reports it.
  }
  return reply;
}

function serve() {
  const files = require("./project_files.cjs");
  files.install();
  process.on("message", async (/** @type {Request} */ request) => {
    files.replaceFiles({ ...request.files, [request.file]: request.text });
    try {
      if (request.tool === "format") return void process.send?.(await formatted(request));
      const tool = request.tool === "eslint" ? require("./eslint.cjs") : require("./typescript.cjs");
      process.send?.({ problems: await tool.errorsOf(request) });
    } catch (error) {
      process.send?.({ failure: summaryOf(error) });
    }
  });
  process.on("disconnect", () => process.exit(0));
}

/** @type {import("node:child_process").ChildProcess | undefined} */
let server;

function startServer() {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("REGREEN_")));
  // In CI, typescript-eslint would assume that no file changes. ESLint's cache of compiled code breaks import().
  Object.assign(env, { TSESTREE_SINGLE_RUN: "false", DISABLE_V8_COMPILE_CACHE: "1" });
  const child = fork(__filename, { env, execArgv: [], stdio: ["ignore", "ignore", "ignore", "ipc"] });
  return child.on("exit", () => (server = undefined));
}

/** @param {Request} request @returns {Promise<Reply>} */
function askTools(request) {
  const child = (server ??= startServer());
  return new Promise((resolve) => {
    /** @param {Reply} reply */
    const finish = (reply) => {
      child.off("message", finish).off("exit", onEnd).off("error", onEnd);
      resolve(reply);
    };
    const onEnd = () => finish({ failure: "its process ended without an answer" });
    child.on("message", finish).on("exit", onEnd).on("error", onEnd).send(request);
  });
}

if (require.main === module) serve();

module.exports = { askTools };
