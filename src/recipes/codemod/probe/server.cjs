// Answers a request for each line on stdin, and keeps the parsers, the type checker and the linters loaded.
// usage: node server.cjs CODEMOD_FILE REQUEST_FILE
"use strict";

const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { Worker } = require("node:worker_threads");
const { outline } = require("./outline.cjs");
const { check } = require("./static_checks.cjs");

/** @typedef {{path: string, text: string}} Sample */

const [file, requestFile] = process.argv.slice(2);

/** @type {Worker | undefined} */
let worker;

/**
 * A codemod may loop or exit, so it runs in a thread that can be replaced.
 * @param {object} message @param {number} seconds
 * @returns {Promise<{error?: string, output?: string, reports?: string[], is_fatal?: boolean}>}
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

/** @param {{codemod: string, samples: Sample[], seconds: number}} request */
async function run({ codemod, samples, seconds }) {
  const { error } = await askWorker({ codemod }, Math.max(seconds, 60));
  const results = [];
  for (const { path, text } of error ? [] : samples) {
    const first = await askWorker({ path, text }, seconds);
    const after = first.output === undefined || first.output === text ? undefined : outline(file, path, first.output);
    const second = after && !after.error ? await askWorker({ path, text: first.output }, seconds) : first;
    results.push({ ...first, error: first.error ?? second.error, again: second.output, outline: after });
    if (second.is_fatal) break;
  }
  return { error, results };
}

/** @param {any} request */
function answer(request) {
  if (request.kind === "run") return run(request);
  if (request.kind === "check") return check(file, request.codemod, request.fixes);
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
