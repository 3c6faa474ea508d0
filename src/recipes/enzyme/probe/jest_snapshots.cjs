// Removes the probe's tags from test names, so that every round finds the file's stored Jest snapshots.
"use strict";

class JestSnapshots {
  /** @param {any} expect @param {(name: string) => string} untagged */
  constructor(expect, untagged) {
    this.expect = expect;
    /** @param {string} name */
    this.plain = (name) => untagged(name).trimStart();
  }

  startOver() {
    const state = this.expect.getState().snapshotState;
    state._counters.clear();
    if (Object.hasOwn(state, "match")) return;
    const { match } = state;
    // Jest 22 takes the name first, and later versions take an object.
    this.takesName = match.length > 1;
    state.match = (/** @type {any} */ first, /** @type {unknown[]} */ ...rest) =>
      match.call(
        state,
        this.takesName ? this.plain(first) : { ...first, testName: this.plain(first.testName) },
        ...rest,
      );
  }

  /** The key that the running test's next snapshot will have. @param {unknown} hint */
  nextKey(hint) {
    const { currentTestName, snapshotState } = this.expect.getState();
    const name = this.plain(currentTestName) + (typeof hint === "string" && hint ? `: ${hint}` : "");
    return `${name} ${(snapshotState._counters.get(name) ?? 0) + 1}`;
  }

  /** `received` as this project's Jest would store it. @param {unknown} received @returns {string} */
  textOf(received) {
    const state = this.expect.getState().snapshotState;
    const [testName, key] = ["regreen", "regreen"];
    // The text in a failed match is unescaped, so store a temporary snapshot and read that.
    const { _updateSnapshot, _dirty } = state;
    state._updateSnapshot = "all";
    try {
      state.match(...(this.takesName ? [testName, received, key] : [{ testName, received, key }]));
      return state._snapshotData[key].replace(/^\n([^]*)\n$/, "$1");
    } finally {
      delete state._snapshotData[key];
      Object.assign(state, { _updateSnapshot, _dirty });
    }
  }
}

module.exports = { JestSnapshots };
