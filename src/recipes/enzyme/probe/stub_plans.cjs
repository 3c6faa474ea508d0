// Finds, for each call of `shallow`, the children that need a stub: those that a test looks at, and those that throw.
"use strict";

const { canBeStubbed, childrenOf, displayNameOf, nodesOf } = require("./nodes.cjs");

/**
 * @typedef {import("./nodes.cjs").Enzyme} Enzyme
 * @typedef {{site: number, stubs: string[], opened: string[], children: string[], skips_lifecycle: boolean}} StubPlan
 */

class StubPlanner {
  /** The children in any output, each with the children that held it. @type {Map<string, Set<string>>} */
  #holders = new Map();
  /** The children that hold a node, by its props. @type {WeakMap<object, string[]>} */
  #holdersOfNode = new WeakMap();
  /** @type {Set<string>} */
  #needed = new Set();
  /** @type {Set<string>} */
  #opened = new Set();
  /** @type {Set<string>} */
  #tried = new Set();

  /** @param {boolean} skipsLifecycle */
  constructor(skipsLifecycle) {
    this.skipsLifecycle = skipsLifecycle;
  }

  /** @param {Enzyme} wrapper The result of `shallow` or `dive`. */
  noteOutput(wrapper) {
    /** @param {Enzyme} node @param {string[]} holders */
    const visit = (node, holders) => {
      if (!node.props || this.#holdersOfNode.has(node.props)) return;
      this.#holdersOfNode.set(node.props, holders);
      const name = canBeStubbed(node.type) ? displayNameOf(node.type) : "";
      if (name) this.#holders.set(name, new Set([...(this.#holders.get(name) ?? []), ...holders]));
      for (const child of childrenOf(node)) visit(child, name ? [...holders, name] : holders);
    };
    for (const node of nodesOf(wrapper)) visit(node, []);
  }

  /** A real parent may hide or change its children, so it needs a stub too. @param {Enzyme[]} nodes */
  noteUse(nodes) {
    for (const node of nodes.filter(({ props }) => props)) {
      if (canBeStubbed(node.type)) this.#needed.add(displayNameOf(node.type));
      for (const name of this.#holdersOfNode.get(node.props) ?? []) this.#needed.add(name);
    }
  }

  /** A search that finds nothing must be able to find the stub. @param {string[]} names */
  noteSearch(names) {
    for (const name of names) this.#needed.add(name);
  }

  /** @param {Enzyme} node */
  noteDive(node) {
    if (canBeStubbed(node.type)) this.#opened.add(displayNameOf(node.type));
  }

  /** @param {(name: string) => boolean} throwsAlone Mounts the output with stubs for all other children. */
  noteFailure(throwsAlone) {
    for (const name of this.#holders.keys()) {
      if (this.#needed.has(name) || this.#tried.has(name)) continue;
      this.#tried.add(name);
      if (throwsAlone(name)) this.#needed.add(name);
    }
  }

  /** @param {number} site @returns {StubPlan} */
  plan(site) {
    // A set's iterator also visits what the loop adds.
    for (const name of this.#needed) this.noteSearch([...(this.#holders.get(name) ?? [])]);
    /** @param {Iterable<string>} names */
    const listed = (names) => [...new Set(names)].filter((name) => !this.#opened.has(name)).sort();
    const children = listed([...this.#needed, ...this.#holders.keys()]);
    return {
      site,
      stubs: listed(this.#needed),
      opened: [...this.#opened],
      children,
      skips_lifecycle: this.skipsLifecycle,
    };
  }
}

module.exports = { StubPlanner };
