// One run of an instrumented test file. The file's body is declared once for each round. A round runs some of the
// cases, optionally with a mutant enabled or with Enzyme's calls recorded.
"use strict";

const { Mutants, cpuMilliseconds } = require("./mutants.cjs");
const { Cleanup } = require("./cleanup.cjs");
const { DeclaredState } = require("./declared_state.cjs");
const { withIdleLimit } = require("./idle_limit.cjs");
const { Recorder } = require("./recorder.cjs");
const { JestSnapshots } = require("./jest_snapshots.cjs");

/**
 * @typedef {import("./mutants.cjs").Mutant} Mutant
 * @typedef {{first: number, last: number, mutant?: Mutant, watch?: string, stubs?: any[]}} Round
 * @typedef {{global: any, jest: any, load: (name: string) => any}} Sandbox Objects from inside Jest's sandbox.
 */

const ROUND = /⟦round (\d+)⟧ ?/;
const CASE = / ⟦(\d+)⟧/;
const FRAME_IN_PACKAGE = /\n\s+at [^\n]*\/node_modules\/[^\n]*/g;
const OUTSIDE_ANY_CASE = -1;
// Describing a round's DOM snapshots can take much longer than Jest allows a hook by default.
const RECORDER_TIMEOUT_MS = 600_000;

const MIN_ROUND_CPU_MS = 2000;

/** The CPU time of the latest round without a mutant that ran a whole file. */
let usualCpu = 0;

/** @param {string} name */
const untagged = (name) => name.replace(ROUND, "").replace(CASE, "");

/** Outside its sandbox, jest-jasmine2 formats a stack trace for each test and hook. @param {() => void} declare */
function withoutStackTraces(declare) {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    declare();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

class TestFileRun {
  /** @type {Round | undefined} */
  #round;
  #index = OUTSIDE_ANY_CASE;
  #mutants = new Mutants();
  #declared = new DeclaredState();
  /** @type {Recorder | undefined} */
  #recorder;
  #hasJestDom = false;
  /** By round, how often the mutant took effect. @type {number[]} */
  #fired = [];
  /** By round. @type {Map<number, import("./mutants.cjs").MutatedValue>} */
  #mutatedValues = new Map();
  /** @type {Set<number>} */
  #undeclaredRounds = new Set();
  /** By case, how many assertions it began. @type {Record<number, number>} */
  #assertions = {};

  /** @param {Round[]} rounds */
  constructor(rounds) {
    this.rounds = rounds;
  }

  /** The functions that instrumented code calls. Jest copies `process` for each file, but keeps functions intact. */
  hooks() {
    const recording = () => this.#round?.watch === "enzyme";
    const recorder = () => (recording() ? this.#recorder : undefined);
    return {
      ...this.#mutants.hooks(),
      ...this.#declared.hooks(),
      /** @param {Sandbox} sandbox @param {() => void} body */
      rounds: (sandbox, body) => withoutStackTraces(() => this.#declare(sandbox, body)),
      /** @param {number} first @param {number} last */
      wants: (first, last) => !this.#round || (first <= this.#round.last && last >= this.#round.first),
      /** @param {number} index @param {unknown} title */
      title: (index, title) => `${title} ⟦${index}⟧`,
      recording,
      /** @param {string} key @param {Function} test */
      waiting: (key, test) => withIdleLimit(test, key, Boolean(this.#round?.mutant)),
      /** @param {number} site @param {unknown} receiver */
      on: (site, receiver) => recorder()?.on(site, receiver) ?? receiver,
      /** @param {number} site @param {Function} imported */
      imported: (site, imported) => recorder()?.imported(site, imported) ?? imported,
      /** @param {number} site @param {unknown} subject @param {string} member @param {() => unknown[]} args */
      read: (site, subject, member, args) => (recorder()?.read(site, subject, member, args), subject),
      /** @param {number} site */
      before: (site) => recorder()?.beforeStatement(site),
      /** @param {number} site */
      after: (site) => recorder()?.afterStatement(site),
      /** @param {number} site @param {Function} expect */
      expect: (site, expect) => {
        if (this.#round?.watch === "coverage") this.#assertions[this.#index] = (this.#assertions[this.#index] ?? 0) + 1;
        return recorder()?.expect(site, expect) ?? expect;
      },
    };
  }

  /** @param {Sandbox} sandbox @param {() => void} body */
  #declare(sandbox, body) {
    const { afterAll, afterEach, beforeAll, beforeEach, describe, expect } = sandbox.global;
    const cleanup = new Cleanup(sandbox);
    const snapshots = new JestSnapshots(expect, untagged);
    this.#hasJestDom = "toBeInTheDocument" in expect(null);
    this.#mutants.react = () => sandbox.load("react");
    const recorded = this.rounds.find(({ watch }) => watch === "enzyme");
    if (recorded) this.#recorder = new Recorder(sandbox, snapshots, recorded.stubs ?? []);
    const hasControlRounds = this.rounds.length > 1 && this.rounds.some(({ mutant }) => mutant);
    // Only a control round would show that a test depends on stack traces.
    if (hasControlRounds) cleanup.dropStackTraces();

    this.rounds.forEach((round, number) => {
      describe(`⟦round ${number}⟧`, () => {
        let start = 0;
        beforeAll(() => {
          start = cpuMilliseconds();
          // A test that needs as long without a mutant fails its control round, and is then run with no limit.
          this.#mutants.deadline = hasControlRounds ? start + MIN_ROUND_CPU_MS + 2 * usualCpu : Infinity;
          cleanup.saveState();
          snapshots.startOver();
          setDeclaredState();
          this.#enter(round);
        });
        beforeEach(() => this.#enterCase(Number(CASE.exec(expect.getState().currentTestName)?.[1] ?? -1)));
        this.#enter(round);
        const setDeclaredState = this.#declared.keptFrom(() =>
          round.mutant ? this.#declareWithMutant(sandbox, body, number) : describe("", () => void body()),
        );
        this.#leave(number);
        afterEach(() => this.#enterCase(OUTSIDE_ANY_CASE));
        afterAll(() => {
          this.#leave(number);
          cleanup.restore();
          if (!round.mutant && round.first < round.last && round.watch !== "enzyme")
            usualCpu = cpuMilliseconds() - start;
          if (round.watch === "enzyme") this.#recorder?.finish();
        }, RECORDER_TIMEOUT_MS);
      });
    });
  }

  /**
   * A mutant may throw in the body of a group, which would keep the other rounds from running.
   * @param {Sandbox} sandbox @param {() => void} body @param {number} number
   */
  #declareWithMutant({ global }, body, number) {
    const { describe } = global;
    const undeclared = this.#undeclaredRounds;
    /** @param {() => void} declare */
    const guarded = (declare) =>
      /** @this {unknown} */
      function () {
        try {
          declare.call(this);
        } catch {
          undeclared.add(number);
        }
      };
    global.describe = new Proxy(describe, { apply: (_, __, [title, declare]) => describe(title, guarded(declare)) });
    try {
      describe("", guarded(body));
    } finally {
      global.describe = describe;
    }
  }

  /** @param {Round} round */
  #enter(round) {
    this.#round = round;
    this.#mutants.active = round.mutant;
    this.#enterCase(OUTSIDE_ANY_CASE);
  }

  /** @param {number} index */
  #enterCase(index) {
    this.#index = index;
    this.#mutants.coverFor(this.#round?.watch === "coverage" ? index : undefined);
    if (this.#round?.watch === "enzyme") this.#recorder?.enterCase(index);
  }

  /** @param {number} number */
  #leave(number) {
    if (this.#mutants.value) this.#mutatedValues.set(number, this.#mutants.value);
    this.#fired[number] = (this.#fired[number] ?? 0) + this.#mutants.deactivate();
    this.#round = undefined;
    this.#enterCase(OUTSIDE_ANY_CASE);
  }

  /** @param {import("@jest/test-result").TestResult} result */
  report({ testResults, testExecError, failureMessage }) {
    const tests = testResults.map(({ ancestorTitles, title, status, failureMessages }) => ({
      round: Number(ROUND.exec(ancestorTitles[0])?.[1] ?? -1),
      index: Number(CASE.exec(title)?.[1] ?? -1),
      title: [...ancestorTitles, title].map(untagged).filter(Boolean).join(" > "),
      outcome: status,
      message: (failureMessages[0] ?? "").replace(FRAME_IN_PACKAGE, "").slice(0, 2000),
    }));
    return {
      error: testExecError ? (failureMessage ?? testExecError.message) : "",
      tests,
      fired: this.#fired,
      undeclared_rounds: [...this.#undeclaredRounds],
      mutated_values: [...this.#mutatedValues],
      assertions: Object.entries(this.#assertions).map(([index, count]) => [Number(index), count]),
      coverage: this.#mutants.coverage(),
      has_jest_dom: this.#hasJestDom,
      ...this.#recorder?.report(),
    };
  }
}

module.exports = { TestFileRun };
