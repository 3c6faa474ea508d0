"use strict";

// usage: node main.js PROGRAM ORIGIN TOKEN
// Each line of input is JSON with any of `set`, `comment`, `job` and `release`. Each is answered with a line:
// the state after it.

const path = require("node:path");
const readline = require("node:readline");

const { addComment } = require("./operations");
const { releaseBuiltProgram } = require("./releases");
const { runJob, runRelease } = require("./runner");
const { listen } = require("./server");

async function main([program, origin, token]) {
  const state = {
    ...{ program, origin, token, project: process.cwd() },
    ...{ issue: { number: 7 }, pulls: [], comments: [], permissions: { owner: "admin", dev: "write", guest: "read" } },
    ...{ mishaps: {}, replies: [], prompts: [], calls: [], violations: [], releases: [], downloads: [] },
    ...{ action_path: path.resolve(__dirname, "../../.."), action_repository: "acme/regreen" },
  };
  state.url = await listen(state);
  state.files_url = await listen(state);
  releaseBuiltProgram(state);
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { set, comment, job, release } = JSON.parse(line);
    Object.assign(state, set);
    if (comment) addComment(state, comment.number, comment.user, comment.body);
    if (job) state.job = await runJob(state, job);
    if (release) state.job = await runRelease(state, release);
    console.log(JSON.stringify(state));
  }
  process.exit();
}

main(process.argv.slice(2));
