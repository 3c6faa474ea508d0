// Runs in Vitest's workers. Their own messages wait on a timer, which a test that never yields keeps from firing.
import { createRequire } from "node:module";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { identify } from "./vitest_task.mjs";

// Through require, which the project's mocks of modules do not reach.
const requireFromNode = createRequire(import.meta.url);
const { appendFileSync } = requireFromNode("node:fs");
/** @type {typeof import("./options.cjs")} */
const { isSelected, options, readSelection } = requireFromNode("./options.cjs");
/** @type {typeof import("./coverage.cjs")} */
const { startCoverage } = requireFromNode("./coverage.cjs");
const { stringify } = JSON;
const report = String(process.env.REGREEN_VITEST_REPORT);
// A warm Vitest starts its workers ahead of the request.
options.selection = readSelection(process.env.REGREEN_SELECTION);

/** @param {string} event @param {import("vitest").RunnerTask} task */
function emit(event, task) {
  appendFileSync(report, `${stringify({ event, key: `running ${task.id}`, ...identify(task) })}\n`);
}

beforeEach(({ task, skip }) => {
  const { file, selector } = identify(task);
  if (!isSelected(file, selector)) skip(); // the name pattern applies to all files alike
  emit("begin", task);
});
afterEach(({ task }) => emit("withdraw", task));

const coverage = startCoverage();
if (coverage) {
  coverage.reportTo(report);
  // Vitest 5 leaves source maps out of its scripts unless a debugger may want them.
  const { inspector } = Reflect.get(globalThis, "__vitest_worker__")?.config ?? {};
  if (inspector) inspector.openInMainProcess = true;
  beforeEach(({ task, onTestFinished }) => {
    const { file, title } = identify(task);
    const leave = () => coverage.leave(task);
    coverage.enter(task, { file, title });
    // Early releases of Vitest 1 have only the earlier of these two moments.
    return onTestFinished ? onTestFinished(leave) : leave;
  });
  // Vitest kills its workers, so their last chances are these hooks. What beforeAll returns runs after afterAll.
  afterAll(() => coverage.flush());
  beforeAll(() => () => coverage.flush());
}
