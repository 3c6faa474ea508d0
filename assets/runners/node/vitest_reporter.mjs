// A Vitest reporter. It reads the tree of tasks, which all versions have, rather than the newer reporter API.
import { fileURLToPath } from "node:url";
import { startCoverage } from "./coverage.cjs";
import { options } from "./options.cjs";
import { Report } from "./report.cjs";
import { REPORTER, builtInReporters } from "./vitest.cjs";
import { applyOptions, configsOf } from "./vitest_options.mjs";
import { keepWarm } from "./vitest_server.mjs";
import { identify, namesOf } from "./vitest_task.mjs";

/**
 * @typedef {import("vitest/node").Vitest} Vitest
 * @typedef {import("vitest").RunnerTask} Task
 * @typedef {{name?: string, message?: string, stack?: string, diff?: string, VITEST_TEST_PATH?: string}} Failure
 */

/** A warm runner starts a new report for each run. @param {string} event @param {object} [fields] */
const emit = (event, fields) => Report.current.emit(event, fields);

/** @param {Failure} failure */
function describe({ name = "Error", message, diff, stack = "" }) {
  const frames = stack.split("\n").filter((line) => /^\s+at /.test(line));
  return [`${name}: ${message}`, diff, ...frames].filter(Boolean).join("\n");
}

/** @param {Task} test */
function reportTest(test) {
  const { state = test.mode, errors = [], duration = 0 } = test.result ?? {};
  if (state === "run" || state === "queued") return;
  const passed = state === "pass" && !("fails" in test && test.fails);
  const outcome = state === "fail" ? "failed" : passed ? "passed" : "skipped";
  const message = outcome === "failed" ? errors.map(describe).join("\n") : undefined;
  emit("withdraw", { key: `running ${test.id}` });
  emit("end", { key: test.id, ...identify(test), outcome, message, seconds: duration / 1000 });
}

/** @param {Task} task */
function reportTree(task) {
  if (!("tasks" in task)) return reportTest(task);
  for (const error of task.result?.errors ?? []) {
    const file = "filepath" in task ? task.filepath : task.file.filepath;
    emit("error", { file, message: [...namesOf(task), describe(error)].join(": ") });
  }
  task.tasks.forEach(reportTree);
}

/** @param {Vitest["config"]} config */
function adjust(config) {
  const { selection } = options;
  applyOptions(config, process.env.REGREEN_SELECTION);
  if (config.snapshotOptions.updateSnapshot === "new") config.snapshotOptions.updateSnapshot = "none";
  // Measuring slows Vite down, and no other code of the project runs in this process.
  if ([config.globalSetup ?? []].flat().length > 0) startCoverage()?.reportTo(Report.current.file.path);
  if (!selection) return;
  config.passWithNoTests = true;
  // The command line's own filters can only be widened, but a sequencer may leave files out.
  config.sequence.sequencer = class extends config.sequence.sequencer {
    /** @param {import("vitest/node").TestSpecification[]} files */
    sort = async (files) => files.filter((each) => selection?.has(each.moduleId ?? each[1]));
  };
}

/** @param {any} owner Vitest, or a project. @returns {Vitest["vite"]} */
const serverOf = (owner) => owner.vite ?? owner.server;

/** A reporter on the command line displaces those of the configuration, so they are put back. @param {Vitest} vitest */
async function restoreReporters(vitest) {
  /** @type {{reporters: object[]}} */
  const { reporters } = /** @type {any} */ (vitest);
  if (reporters.length > 1) return;
  const server = serverOf(vitest);
  const { ReportersMap } = await builtInReporters();
  // Vitest 5 overwrites this list with the command line's, which holds this very reporter.
  const configured = [server.config.test?.reporters ?? []]
    .flat()
    .filter((entry) => !(Array.isArray(entry) && entry[0] === REPORTER));
  for (const entry of configured.length > 0 ? configured : ["default"]) {
    const [name, settings] = Array.isArray(entry) ? entry : [entry];
    const Kind = typeof name === "string" && (ReportersMap[name] ?? (await server.ssrLoadModule(name)).default);
    const reporter = /** @type {import("vitest/node").Reporter} */ (Kind ? new Kind(settings) : name);
    await reporter.onInit?.(vitest);
    reporters.push(reporter);
  }
}

export default class {
  /** @type {Report | undefined} */
  #finished;

  /** @param {Vitest} vitest */
  async onInit(vitest) {
    this.vitest = vitest;
    if (vitest.config.testNamePattern) emit("filtered");
    // Workers then measure from their start, ahead of the project's set-up files.
    if (process.env.REGREEN_COVERAGE) process.env.REGREEN_COVERAGE_REPORT = Report.current.file.path;
    configsOf(vitest).forEach(adjust);
    for (const project of vitest.projects) {
      const { config } = project;
      emit("settings", { test_timeout: config.testTimeout / 1000 });
      if (config.browser?.enabled) continue;
      serverOf(project).config.server.fs.allow.push(fileURLToPath(new URL(".", import.meta.url)));
      config.setupFiles.unshift(fileURLToPath(new URL("vitest_setup.mjs", import.meta.url)));
    }
    if (process.env.REGREEN_SERVER) keepWarm(vitest);
    else await restoreReporters(vitest);
  }

  /** @param {import("vitest").RunnerTaskResultPack[]} updates */
  onTaskUpdate(updates) {
    for (const [id] of updates) {
      const task = this.vitest?.state.idMap.get(id);
      if (task && !("tasks" in task)) reportTest(task);
    }
  }

  /** The last call up to Vitest 2. @param {unknown} _files @param {Failure[]} unhandled */
  onFinished(_files, unhandled = []) {
    if (this.#finished === Report.current) return;
    this.#finished = Report.current;
    this.vitest?.state.getFiles().forEach(reportTree);
    for (const error of this.vitest?.config.dangerouslyIgnoreUnhandledErrors ? [] : unhandled) {
      emit("error", { file: error.VITEST_TEST_PATH, message: `Unhandled: ${describe(error)}` });
    }
    emit("finish");
  }

  /** The last call from Vitest 4; Vitest 3 makes both. @param {unknown} modules @param {Failure[]} unhandled */
  onTestRunEnd(modules, unhandled) {
    this.onFinished(modules, unhandled);
  }
}
