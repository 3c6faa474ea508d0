// Finds out how a helper in another module, which is not instrumented, has made a shallow wrapper.
"use strict";

const { field } = require("./nodes.cjs");

/** @typedef {import("./nodes.cjs").Enzyme} Enzyme */

const MAX_DEPTH = 3;

/** @param {any} holder @param {unknown} value @returns {string[] | undefined} The keys that lead to the value. */
function pathTo(holder, value, depth = MAX_DEPTH) {
  if (holder === value) return [];
  if (depth === 0 || Object(holder) !== holder || holder.$$typeof) return undefined;
  for (const [key, member] of Object.entries(holder)) {
    const rest = pathTo(member, value, depth - 1);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

class Dives {
  /** The wrapper that each dive started from. @type {WeakMap<object, Enzyme>} */
  #origins = new WeakMap();

  /** @param {Enzyme} prototype That of ShallowWrapper. */
  watch(prototype) {
    const origins = this.#origins;
    for (const name of ["dive", "shallow"]) {
      const original = prototype[name];
      prototype[name] = function (/** @type {unknown[]} */ ...args) {
        const made = original.apply(this, args);
        origins.set(made, this);
        return made;
      };
    }
  }

  /** @param {Enzyme} wrapper @returns {{from: Enzyme, made: Enzyme}[]} The dives that led to it, the first first. */
  before(wrapper) {
    const made = wrapper.root();
    const from = this.#origins.get(made);
    return from ? [...this.before(from), { from, made }] : [];
  }
}

/**
 * Whether a call did no more than `shallow` on its first argument, with options that the call's arguments hold.
 * @param {Enzyme} top The result of `shallow`. @param {unknown[]} args
 */
function describeRendering(top, args) {
  const { context = {}, wrappingComponent } = field(top, "options");
  const path = Object.keys(context).length === 0 ? [] : pathTo(args, context);
  if (field(top, "unrendered") !== args[0] || wrappingComponent || !path) return {};
  return { renders_argument: true, context_path: path };
}

module.exports = { Dives, describeRendering };
