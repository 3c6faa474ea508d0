// The warm runner's side of the protocol that docs/runners.md describes.
"use strict";

const { writeSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { options, readPairs, readSelection } = require("./options.cjs");

/** Not through process.stdout, which Jest's reporters buffer. @param {string} text */
const reply = (text) => writeSync(1, `\nregreen: reply ${text}\n`);

/**
 * Both functions give the text of a reply.
 * @param {() => string | Promise<string>} start @param {() => Promise<string>} answer
 */
async function answerRequests(start, answer) {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  reply(await start());
  while (!(await lines.next()).done) reply(await answer());
  process.exit(0);
}

/** Also puts the request's choice of tests into `options`. */
function readRequest() {
  const pairs = readPairs(`${process.env.REGREEN_SERVER}/request`);
  const { selection, stop_at_failure: stopsAtFailure, seconds } = Object.fromEntries(pairs);
  Object.assign(options, { selection: readSelection(selection), stopsAtFailure: Boolean(stopsAtFailure) });
  return { selectionFile: selection, seconds: Number(seconds), files: pairs.filter(([name]) => name.startsWith("/")) };
}

module.exports = { answerRequests, readRequest };
