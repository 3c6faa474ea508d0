// Ends a run of a warm Jest that takes too long, and keeps the process. An endless loop that starts after an `await`
// is out of reach, and regreen then ends the process.
"use strict";

const { performance } = require("node:perf_hooks");
const { Script, createContext } = require("node:vm");
const { listen, skipRemainingTests } = require("./jest_file.cjs");

const TIMER_MARGIN = 5; // in milliseconds, since a timer may fire early
const now = performance.now.bind(performance);

// V8 can interrupt only a script, so this script calls the function.
const caller = new Script("call()");
const callerScope = createContext({ call: undefined });

class Deadline {
  /** Whether Jest itself was interrupted as it compiled a file, which may leave its caches half written. */
  interruptedCompiler = false;
  #compiling = 0;
  #end;
  /** Hooks run for each test. */
  #limited = new WeakSet();

  /** @param {number} seconds */
  constructor(seconds) {
    this.#end = now() + 1000 * seconds;
  }

  get hasPassed() {
    return now() >= this.#end;
  }

  get #milliseconds() {
    return Math.min(Math.ceil(Math.max(this.#end - now(), 0)) + TIMER_MARGIN, 2 ** 31 - 1);
  }

  /** @param {any} runtime An instance of jest-runtime. */
  apply(runtime) {
    this.#watchCompiler(runtime._scriptTransformer ?? runtime.transformCache?.scriptTransformer);
    const { requireModule } = runtime;
    runtime.requireModule = (/** @type {unknown[]} */ ...parameters) => {
      const load = () => requireModule.apply(runtime, parameters);
      return parameters.length === 1 && parameters[0] === runtime._testPath ? this.#call(load) : load();
    };
    listen(runtime, (event, state) => {
      if (event.name === "test_fn_start") this.#limit(event.test, state.testTimeout);
      if (event.name === "hook_start") this.#limit(event.hook, state.testTimeout);
      if (this.hasPassed) skipRemainingTests(state);
    });
  }

  /** @param {any} transformer */
  #watchCompiler(transformer) {
    const transformSource = transformer?.transformSource;
    if (!transformSource) return;
    transformer.transformSource = (/** @type {unknown[]} */ ...parameters) => {
      this.#compiling++;
      try {
        return transformSource.apply(transformer, parameters);
      } finally {
        this.#compiling--; // an interruption skips this
      }
    };
  }

  /** @param {{fn: any, timeout?: number | null}} step A test or a hook. @param {number} usualTimeout */
  #limit(step, usualTimeout) {
    step.timeout = Math.min(step.timeout || usualTimeout, this.#milliseconds);
    const body = step.fn;
    if (this.#limited.has(step) || typeof body !== "function" || /Generator/.test(body.constructor?.name)) return;
    this.#limited.add(step);
    // A proxy keeps the function's length, from which Jest tells whether it takes `done`.
    step.fn = new Proxy(body, { apply: (_, self, parameters) => this.#call(() => body.apply(self, parameters)) });
  }

  /** @param {() => unknown} body */
  #call(body) {
    callerScope.call = body;
    try {
      return caller.runInContext(callerScope, { timeout: this.#milliseconds, displayErrors: false });
    } finally {
      callerScope.call = undefined;
      this.interruptedCompiler ||= this.#compiling > 0;
    }
  }
}

module.exports = { Deadline };
