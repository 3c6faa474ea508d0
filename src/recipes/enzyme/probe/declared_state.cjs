// All rounds are declared before the first runs, so what the last declaration has put into a mock, a module or a global
// would hold for all rounds. These steps put each round's own values back.
"use strict";

class DeclaredState {
  /** Those of the round that is being declared. @type {(() => unknown)[] | undefined} */
  #steps;

  /** Runs `declare`, and returns a function that sets the same values again. @param {() => void} declare */
  keptFrom(declare) {
    /** @type {(() => unknown)[]} */
    const steps = (this.#steps = []);
    try {
      declare();
    } finally {
      this.#steps = undefined;
    }
    return () => steps.forEach((step) => step());
  }

  hooks() {
    return {
      /** The receiver of a call such as `mockReturnValue`. @param {any} mock */
      mock: (mock) => {
        const steps = this.#steps;
        if (!steps) return mock;
        /** @param {string | symbol} name @param {unknown[]} args */
        const call = (name, args) => (steps.push(() => mock[name](...args)), mock[name](...args));
        return new Proxy(
          {},
          {
            get:
              (_, name) =>
              (/** @type {unknown[]} */ ...args) =>
                call(name, args),
          },
        );
      },
      /** A setter is left out, since it may do more than keep a value. @param {any} owner @param {string} key */
      assigned: (owner, key) => {
        const own = this.#steps && Object.getOwnPropertyDescriptor(owner, key);
        if (own && Object(own.value) === own.value) this.#steps?.push(() => Reflect.set(owner, key, own.value));
      },
    };
  }
}

module.exports = { DeclaredState };
