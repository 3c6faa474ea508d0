"use strict";

// Plays a workflow's job: a fresh checkout, then the steps of action.yml.

const { execFileSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const yaml = require("js-yaml");

const readYaml = (file) => yaml.load(fs.readFileSync(path.resolve(__dirname, "../../..", file), "utf8"));
const action = readYaml("action.yml");

const lookUp = (context, name) => name.split(".").reduce((at, key) => at?.[key], context) ?? "";
const expand = (context, text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => lookUp(context, name));
const mapValues = (object, map) => Object.fromEntries(Object.entries(object).map(([key, one]) => [key, map(one)]));

// As actions/checkout does by default: one commit, and the token left on disk.
function checkOut(state, ref, folder, temp) {
  const git = (...words) => execFileSync("git", ["-C", folder, ...words]);
  execFileSync("git", ["clone", "-q", "--depth=1", `--branch=${ref}`, `file://${state.origin}`, folder]);
  git("remote", "set-url", "origin", `${state.url}/acme/club.git`);
  const file = state.checkout_version === 6 ? path.join(temp, "git-credentials-1.config") : ".git/config";
  const header = `AUTHORIZATION: basic ${btoa(`x-access-token:${state.token}`)}`;
  git("config", "--file", file, `http.${state.url}/.extraheader`, header);
  if (state.checkout_version === 6) git("config", `includeIf.gitdir:${folder}/.git.path`, file);
}

// Another user owns the checkout, and there are only bash, curl, git, coreutils and the sed that the recipes use.
function asInContainer(state, folder, temp) {
  const tools = path.join(temp, "tools");
  fs.mkdirSync(tools);
  const names = "bash sh curl git sed cut date dirname env head install mktemp mv realpath rm sha256sum sleep tr uname";
  execFileSync("sh", ["-c", `for name in ${names}; do ln -s "$(command -v $name)" "$0"; done`, tools]);
  execFileSync("sh", ["-c", state.container.set_up], { cwd: folder });
  const env = { PATH: tools, HOME: state.container.home };
  if (process.getuid() !== 0) return { ...env, GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };
  execFileSync("chown", ["-R", "1001", folder]);
  return env;
}

function runScript(script, options, job) {
  const child = spawn("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", script], options);
  job.group = child.pid;
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (job.log += text));
  return new Promise((resolve) => child.on("close", resolve));
}

function outputsIn(file) {
  const lines = fs.readFileSync(file, "utf8").split("\n").filter(Boolean);
  return Object.fromEntries(lines.map((line) => /^([\w-]+)=(.*)$/.exec(line).slice(1)));
}

async function runJob(state, { event, payload, inputs, ref }) {
  const temp = fs.mkdtempSync(path.join(path.dirname(state.origin), "job-"));
  const cwd = path.join(temp, "club");
  checkOut(state, ref, cwd, temp);
  const file = (name, text = "") => (fs.writeFileSync(path.join(temp, name), text), path.join(temp, name));
  const env = {
    ...process.env,
    ANTHROPIC_BASE_URL: state.url,
    GITHUB_ACTIONS: "true",
    GITHUB_ACTION_PATH: state.action_path,
    GITHUB_API_URL: state.url + (state.enterprise ? "/api/v3" : ""),
    GITHUB_GRAPHQL_URL: state.url + (state.enterprise ? "/api/graphql" : "/graphql"),
    GITHUB_SERVER_URL: state.url,
    GITHUB_REPOSITORY: "acme/club",
    GITHUB_RUN_ID: "1",
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: file("event.json", JSON.stringify(payload)),
    GITHUB_ENV: file("env"),
    GITHUB_STEP_SUMMARY: file("summary"),
    RUNNER_TEMP: temp,
    ...(state.container ? asInContainer(state, cwd, temp) : {}),
  };
  const github = { token: state.token, event: payload, action_repository: state.action_repository };
  const context = { github, steps: {} };
  context.inputs = { ...mapValues(action.inputs, (input) => expand(context, input.default)), ...inputs };
  for (const name of Object.keys(inputs)) {
    if (!action.inputs[name]) state.violations.push(`action.yml has no input ${name}`);
  }

  const job = (state.running = { status: 0, log: "" });
  // To be interrupted alone, the job needs a process group of its own.
  const detached = Boolean(state.stall?.interrupts);
  for (const step of action.runs.steps) {
    if (step.uses) state.violations.push(`${step.uses} is not played here`);
    if (job.status !== 0) break;
    const own = { ...mapValues(step.env ?? {}, (text) => expand(context, text)), GITHUB_OUTPUT: file("output") };
    job.status = await runScript(expand(context, step.run), { cwd, detached, env: { ...env, ...own } }, job);
    context.steps[step.id] = { outputs: outputsIn(own.GITHUB_OUTPUT) };
  }
  return {
    ...job,
    outputs: mapValues(action.outputs, (output) => expand(context, output.value)),
    summary: fs.readFileSync(env.GITHUB_STEP_SUMMARY, "utf8"),
    checkout: cwd,
  };
}

// The step of release.yml that follows the set-up of its container, in the action's folder.
async function runRelease(state, { tag }) {
  const step = readYaml(".github/workflows/release.yml").jobs.release.steps.at(-1);
  const env = {
    ...process.env,
    ...{ GITHUB_API_URL: state.url, GITHUB_REPOSITORY: "acme/regreen", GITHUB_REF_NAME: tag },
    ...mapValues(step.env, (text) => expand({ github: { token: state.token } }, text)),
  };
  const job = { log: "", summary: "", outputs: {}, checkout: state.action_path };
  job.status = await runScript(step.run, { cwd: state.action_path, env }, job);
  return job;
}

module.exports = { runJob, runRelease };
