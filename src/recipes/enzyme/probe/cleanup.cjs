// Restores the document, spies and timers after a round, so that the next round starts from a clean state.
"use strict";

/** Ignores errors, since a mutant may have left any state behind. @param {() => unknown} step */
function ignoringErrors(step) {
  try {
    return step();
  } catch {
    return undefined;
  }
}

class Cleanup {
  /** @type {(() => unknown)[]} */
  #undo = [];
  #inRound = false;

  /** @param {import("./test_file_run.cjs").Sandbox} sandbox */
  constructor(sandbox) {
    this.sandbox = sandbox;
    this.#undoAfterRound(sandbox.jest, "spyOn", (spy) => () => spy.mockRestore());
    // Enzyme leaves mounted whatever a test does not unmount.
    /** @type {any} */
    const reactDom = ignoringErrors(() => sandbox.load("react-dom"));
    this.#undoAfterRound(
      reactDom,
      "render",
      (_, [, container]) =>
        () =>
          reactDom.unmountComponentAtNode(container),
    );
  }

  /** @param {any} owner @param {string} name @param {(result: any, given: any[]) => () => unknown} makeUndo */
  #undoAfterRound(owner, name, makeUndo) {
    const original = owner?.[name];
    if (typeof original !== "function" || original._isMockFunction) return;
    owner[name] = (/** @type {unknown[]} */ ...given) => {
      const result = original.apply(owner, given);
      if (this.#inRound) this.#undo.push(makeUndo(result, given));
      return result;
    };
  }

  /** Formatting a stack trace is the slowest part of a failing test. */
  dropStackTraces() {
    this.sandbox.global.Error.stackTraceLimit = 0;
  }

  saveState() {
    this.#inRound = true;
    const { document } = this.sandbox.global;
    if (!document) return;
    const { body } = document;
    const children = [...body.childNodes];
    const attributes = [...body.attributes].map(({ name, value }) => [name, value]);
    this.#undo.push(() => {
      for (const child of [...body.childNodes]) if (!children.includes(child)) body.removeChild(child);
      for (const child of children) if (!child.parentNode) body.appendChild(child);
      for (const { name } of [...body.attributes]) body.removeAttribute(name);
      for (const [name, value] of attributes) body.setAttribute(name, value);
    });
  }

  restore() {
    this.#inRound = false;
    const { jest, global } = this.sandbox;
    for (const step of this.#undo.splice(0).reverse()) ignoringErrors(step);
    if (global.setTimeout._isMockFunction || "clock" in global.setTimeout) ignoringErrors(() => jest.clearAllTimers());
    jest.clearAllMocks();
  }
}

module.exports = { Cleanup, ignoringErrors };
