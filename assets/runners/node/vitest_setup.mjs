// Runs in Vitest's workers. Their own messages wait on a timer, which a test that never yields keeps from firing.
import { createRequire } from "node:module";
import { afterEach, beforeEach } from "vitest";
import { identify } from "./vitest_task.mjs";

// Through require, which the project's mocks of modules do not reach.
const { appendFileSync } = createRequire(import.meta.url)("node:fs");
const { stringify } = JSON;
const report = process.env.REGREEN_VITEST_REPORT;

/** @param {string} event @param {import("vitest").RunnerTask} task */
function emit(event, task) {
  appendFileSync(report, `${stringify({ event, key: `running ${task.id}`, ...identify(task) })}\n`);
}

beforeEach(({ task }) => emit("begin", task));
afterEach(({ task }) => emit("withdraw", task));
