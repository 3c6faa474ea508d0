// Answers a request for each line on stdin, and keeps the parsers, the type checker and the linters loaded.
// usage: node server.cjs CODEMOD_FILE REQUEST_FILE
"use strict";

const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { Worker } = require("node:worker_threads");
const { format } = require("./format.cjs");
const { outline, shapeOf } = require("./outline.cjs");
const { parse } = require("./parse.cjs");
const { splice } = require("./splice.cjs");
const { check } = require("./static_checks.cjs");

/** @typedef {{path: string, text: string}} Sample */
/** @typedef {import("./printer.cjs").Print} Print */
/** @typedef {{codemod: string, samples: Sample[], seconds: number, restores_comments: boolean}} RunRequest */

const [file, requestFile] = process.argv.slice(2);

/** @type {Worker | undefined} */
let worker;

/**
 * A codemod may loop or exit, so it runs in a thread that can be replaced.
 * @param {object} message @param {number} seconds
 * @returns {Promise<{error?: string, output?: string, reports?: string[], prints?: Print[], is_fatal?: boolean}>}
 */
function askWorker(message, seconds) {
  const currentWorker = (worker ??= new Worker(require.resolve("./worker.cjs"), {
    workerData: file,
    stdout: true,
    stderr: true,
  }));
  currentWorker.stdout.resume();
  currentWorker.stderr.resume();
  return new Promise((resolve) => {
    const settle = (/** @type {object} */ answer) => {
      clearTimeout(timer);
      currentWorker.off("message", settle).off("error", crash).off("exit", exit);
      resolve(answer);
    };
    const giveUp = (/** @type {string} */ error) => {
      worker = undefined;
      currentWorker.terminate();
      settle({ error, is_fatal: true });
    };
    const crash = (/** @type {Error} */ error) => giveUp(String(error));
    const exit = () => giveUp("The codemod ended its process.");
    const timer = setTimeout(() => giveUp(`The codemod did not end within ${seconds} s.`), seconds * 1000);
    currentWorker.on("message", settle).on("error", crash).on("exit", exit).postMessage(message);
  });
}

/**
 * Runs the codemod on a text. Of a file that was printed from its tree, only the edits are taken.
 * @param {Sample} sample @param {RunRequest} request
 */
async function transform({ path, text }, { seconds, restores_comments }) {
  const { prints = [], ...answer } = await askWorker({ path, text }, seconds);
  const printed = answer.output;
  if (printed === undefined || printed === text || prints.length === 0) return { ...answer, replaced: [] };
  const output = splice(
    (source, options) => parse(file, path, source, options),
    text,
    printed,
    prints,
    restores_comments,
  );
  const replaced = [[printed, output], ...prints.map((print) => [print.plain, print.text])];
  return { ...answer, output, replaced: replaced.filter(([old, fresh]) => old !== fresh) };
}

/** @param {RunRequest} request */
async function run(request) {
  const { codemod, samples, seconds } = request;
  const { error } = await askWorker({ codemod }, Math.max(seconds, 60));
  const results = [];
  for (const { path, text } of error ? [] : samples) {
    const first = await transform({ path, text }, request);
    const { output, reports, replaced } = first;
    const after = output === undefined || output === text ? undefined : outline(file, path, output);
    const second = output && after && !after.error ? await transform({ path, text: output }, request) : first;
    results.push({
      error: first.error ?? second.error,
      output,
      reports,
      again: second.output,
      outline: after,
      has_printer_damage: replaced.some(([old, fresh]) => shapeOf(file, path, old) !== shapeOf(file, path, fresh)),
    });
    if (second.is_fatal) break;
  }
  return { error, results };
}

/** @param {any} request */
function answer(request) {
  if (request.kind === "run") return run(request);
  if (request.kind === "check") return check(file, request);
  if (request.kind === "format") return format(request);
  return request.samples.map((/** @type {Sample} */ { path, text }) => outline(file, path, text));
}

(async () => {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  while (!(await lines.next()).done) {
    const request = JSON.parse(readFileSync(requestFile, "utf8"));
    process.stdout.write(`\nregreen: ${JSON.stringify(await answer(request))}\n`);
  }
  process.exit();
})();
