// Follows each test file in the process that runs it, through the events of jest-circus: selects tests, stops at a
// failure and measures coverage. The older jest-jasmine2 has no such events.
"use strict";

const { startCoverage } = require("./coverage.cjs");
const { labelEvents, titleAndSelector } = require("./jest_projects.cjs");
const { isSelected, options } = require("./options.cjs");
const { onClassLoaded } = require("./require_hook.cjs");

/**
 * @typedef {import("@jest/types").Circus.Event} Event
 * @typedef {import("@jest/types").Circus.State} State
 * @typedef {import("@jest/types").Circus.TestEntry} Test
 * @typedef {import("@jest/types").Circus.DescribeBlock} Group
 * @typedef {(event: Event, state: State) => void} Listener
 * @typedef {(test: Test) => {file: string, title: string, selector: string}} Identify
 * @typedef {any} Runtime An instance of jest-runtime, whose private members differ from version to version.
 */

const RETRY_TIMES = Symbol.for("RETRY_TIMES");

/** @param {Test | Group} node @returns {string[]} */
const namesOf = (node) => (node.parent ? [...namesOf(node.parent), node.name] : []);

/** @param {Group} group @returns {Test[]} */
function testsIn(group) {
  // Before Jest 26 a group's tests are not among its children.
  const children = [...new Set([...(group.tests ?? []), ...group.children])];
  return children.flatMap((child) => ("children" in child ? testsIn(child) : child));
}

/** Concurrent tests have all started by the time that any test ends. @param {State} state */
function skipRemainingTests({ rootDescribeBlock }) {
  for (const test of testsIn(rootDescribeBlock)) {
    if (!test.invocations && !test.concurrent) test.mode = "skip";
  }
}

/** Jest's name pattern ignores case, and applies to all files alike. @param {Identify} identify @returns {Listener} */
const selectTests = (identify) => (event, state) => {
  if (event.name !== "run_start") return;
  for (const test of testsIn(state.rootDescribeBlock)) {
    const { file, selector } = identify(test);
    if (!isSelected(file, selector)) test.mode = "skip";
  }
};

/** Jest's own `bail` acts only between files. @param {any} global @returns {Listener} */
const stopAtFailure = (global) => (event, state) => {
  if (event.name !== "test_done" || event.test.errors.length === 0) return;
  if (event.test.invocations > (Number(global[RETRY_TIMES]) || 0)) skipRemainingTests(state);
};

/** @param {Identify} identify @param {NonNullable<ReturnType<typeof startCoverage>>} coverage @returns {Listener} */
function measure(identify, coverage) {
  /** @param {Test} test */
  const enter = (test) => test.mode !== "skip" && coverage.enter(test, identify(test));
  return (event, state) => {
    switch (event.name) {
      case "run_start": // concurrent tests start ahead of their events
        return testsIn(state.rootDescribeBlock).forEach((test) => test.concurrent && enter(test));
      case "test_start":
        return enter(event.test);
      case "test_done":
      case "test_skip":
      case "test_todo":
        return coverage.leave(event.test);
      case "hook_start":
        return event.hook.type.endsWith("All") && coverage.enter(event.hook);
      case "hook_success":
      case "hook_failure":
        return coverage.leave(event.hook);
    }
  };
}

/** @param {Runtime} runtime @param {Listener} listener */
function listen({ _environment: environment }, listener) {
  const own = environment.handleTestEvent;
  /** @type {Listener} */
  environment.handleTestEvent = (event, state) => {
    listener(event, state);
    return own?.call(environment, event, state);
  };
}

/** Calls back before each file's tests are loaded. @param {(runtime: Runtime) => void} found */
function onRuntime(found) {
  const seen = new WeakSet();
  onClassLoaded("jest-runtime", ({ prototype }) => {
    const { requireInternalModule } = prototype;
    /** @param {unknown[]} parameters */
    prototype.requireInternalModule = function (...parameters) {
      if (!seen.has(this)) {
        seen.add(this);
        found(this);
      }
      return requireInternalModule.apply(this, parameters);
    };
  });
}

/** @param {Runtime} runtime */
function follow(runtime) {
  const { _environment: environment, _testPath: file } = runtime;
  /** @type {Identify} */
  const identify = (test) => ({ file, ...titleAndSelector(namesOf(test), runtime._config.regreenProject) });
  if (options.selection && file) listen(runtime, selectTests(identify));
  if (options.stopsAtFailure) listen(runtime, stopAtFailure(environment.global));
  const coverage = startCoverage();
  if (!coverage) return;
  if (file) listen(runtime, measure(identify, coverage));
  // The runtime forgets its source maps before the environment is torn down, which may run the project's code too.
  let mapFiles = new Map();
  listen(runtime, (event) => {
    const known = event.name === "run_finish" && runtime.getSourceMaps();
    if (known instanceof Map) mapFiles = new Map(known);
  });
  const { teardown } = environment;
  environment.teardown = async () => {
    await teardown.call(environment);
    coverage.flush(mapFiles);
    coverage.releaseScripts();
  };
}

function attach() {
  onClassLoaded("jest-runtime", labelEvents);
  onRuntime(follow);
}

module.exports = { attach, listen, onRuntime, skipRemainingTests };
