// Logs the calls of instrumented tests, and makes the varied calls of the plan. See docs/varied-inputs.md.
"use strict";

// Tests mock these functions, so they are taken as the process starts.
const { closeSync, fstatSync, openSync, readSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { types } = require("node:util");
const { Script, createContext } = require("node:vm");
const {
  InputDescription,
  ResultDescription,
  className,
  deepCopy,
  digest,
  shortened,
  withLeaf,
} = require("./call_values.cjs");
const { effects, watchEffects } = require("./outside_effects.cjs");

const FOLDER = join(__dirname, "../../regreen-calls");
const MAX_CALLS_PER_SITE = 300;
const MAX_LOG_BYTES = 8_000_000;
// Less than the five seconds that Jest and Vitest give a test.
let secondsInVariedCalls = 3;
const SHARE_OF_TEST_TIMEOUT = 0.6;
const now = process.uptime;

/** @typedef {{name: string, leaf: number, seconds: number, value: string}} Variant */
/** @typedef {{value: unknown} | {error: unknown}} Outcome */

/** The probe's own errors must not reach the test. @template T @param {() => T} action */
function quietly(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** @param {() => unknown} action @returns {Outcome} */
function outcomeOf(action) {
  try {
    return { value: action() };
  } catch (error) {
    return { error };
  }
}

/** Waits if the value is a promise. @param {Outcome} outcome @param {(outcome: Outcome) => void} action */
function whenSettled(outcome, action) {
  const act = (/** @type {Outcome} */ settled) => quietly(() => action(settled));
  if (!("value" in outcome) || !types.isPromise(outcome.value)) return act(outcome);
  Promise.prototype.then.call(
    outcome.value,
    (value) => act({ value }),
    (error) => act({ error }),
  );
}

/** Gives nothing for a generator, which cannot be read without changing it. @param {Outcome} outcome */
function describe(outcome) {
  if ("value" in outcome) {
    return types.isGeneratorObject(outcome.value) ? undefined : { value: new ResultDescription(outcome.value).parts };
  }
  const error = Object(outcome.error);
  return {
    error: className(error),
    value: [shortened(String(error.message ?? error))],
  };
}

function readPlan() {
  const file = openSync(join(FOLDER, "plan"), "r");
  const bytes = Buffer.alloc(fstatSync(file).size);
  readSync(file, bytes, 0, bytes.length, 0);
  closeSync(file);
  /** @type {Map<string, Variant[]>} */
  const plan = new Map();
  for (const line of bytes.toString().split("\n").filter(Boolean)) {
    const [key, name, leaf, seconds, hex] = line.split(" ");
    const value = Buffer.from(hex.slice(1), "hex").toString();
    plan.set(key, [...(plan.get(key) ?? []), { name, leaf: Number(leaf), seconds: Number(seconds), value }]);
  }
  return plan;
}

class CallLog {
  #plan = readPlan();
  /** @type {Map<string | number, number>} */
  #counts = new Map();
  #bytesLeft = MAX_LOG_BYTES;
  #secondsLeft = secondsInVariedCalls;
  // V8 can interrupt only a script, so a script makes each varied call.
  #caller = new Script("call()");
  #callerScope = this.#plan.size > 0 ? createContext({ call: undefined }) : {};

  /** @param {number} run */
  constructor(run) {
    this.run = run;
    if (this.#plan.size > 0) watchEffects();
  }

  /** @param {string | number} name */
  #count(name) {
    const count = (this.#counts.get(name) ?? 0) + 1;
    this.#counts.set(name, count);
    return count;
  }

  /** @param {object} entry */
  #write(entry) {
    const { count } = effects;
    const file = openSync(join(FOLDER, `${process.pid}.log`), "a");
    effects.count = count;
    this.#bytesLeft -= writeSync(file, `${JSON.stringify(entry)}\n`);
    closeSync(file);
  }

  /**
   * Gives the function to call with the outcome of the tested call, if that call is to be logged.
   * @param {number} site @param {Function} body @param {unknown[]} inputs @param {unknown[]} receivers
   */
  begin(site, body, inputs, receivers) {
    if (effects.areRefused || this.#bytesLeft <= 0 || this.#count(site) > MAX_CALLS_PER_SITE) return undefined;
    const descriptions = inputs.map((input) => new InputDescription(input));
    const parts = descriptions.map((description) => description.parts);
    const sameInputs = `${site}:${digest(JSON.stringify(parts))}`;
    const key = `${sameInputs}:${this.#count(sameInputs)}`;
    const values = quietly(() => deepCopy([...inputs, ...receivers]));
    this.#write({ key, inputs: parts, fixed: values ? undefined : true });

    const paths = descriptions.flatMap(({ paths: own }, index) => own.map((path) => [String(index), ...path]));
    const [started, effectsBefore] = [now(), effects.count];
    return (/** @type {Outcome} */ outcome) => {
      const result = describe(outcome);
      if (!result) return;
      this.#write({ key, ...result, seconds: now() - started });
      if (!values || effects.count !== effectsBefore) return;
      for (const variant of this.#plan.get(key) ?? []) {
        const copies = deepCopy(values);
        const varied = variant.leaf < 0 ? copies : withLeaf(copies, paths[variant.leaf], variant.value);
        this.#makeVariedCall(key, variant, () => body(...varied));
      }
    };
  }

  /** @param {string} key @param {Variant} variant @param {() => unknown} action */
  #makeVariedCall(key, { name, seconds }, action) {
    if (this.#secondsLeft <= 0) return;
    const [started, effectsBefore] = [now(), effects.count];
    const timeout = Math.ceil(1000 * Math.min(seconds, secondsInVariedCalls));
    this.#callerScope.call = () => outcomeOf(action);
    effects.areRefused = true;
    const outcome = quietly(() => this.#caller.runInContext(this.#callerScope, { timeout }));
    effects.areRefused = false;
    this.#secondsLeft -= now() - started;
    if (!outcome) return;
    const hasEffects = effects.count !== effectsBefore;
    whenSettled(outcome, (settled) => hasEffects || this.#write({ key, variant: name, ...describe(settled) }));
  }
}

/** @type {CallLog | undefined} */
let log;

/**
 * @param {number} run @param {number} site @param {Function} body @param {unknown[]} inputs
 * @param {unknown[]} receivers The variable, if any, that the chain of calls starts from.
 */
function call(run, site, body, inputs, receivers) {
  const end = quietly(() => {
    if (log?.run !== run) log = new CallLog(run);
    return log.begin(site, body, inputs, receivers);
  });
  const outcome = outcomeOf(() => body(...inputs, ...receivers));
  if (end) whenSettled(outcome, end);
  if ("error" in outcome) throw outcome.error;
  return outcome.value;
}

/** Jest copies the properties of `process` into each test's environment. */
const attach = () =>
  Object.defineProperty(process, "regreenCall", {
    value: call,
    configurable: true,
    writable: true,
  });

/** For a runner that gives a test less time, as Mocha does. @param {number} seconds Zero for no limit. */
function fitTestTimeout(seconds) {
  if (seconds > 0) secondsInVariedCalls = Math.min(secondsInVariedCalls, SHARE_OF_TEST_TIMEOUT * seconds);
}

module.exports = { attach, fitTestTimeout };
