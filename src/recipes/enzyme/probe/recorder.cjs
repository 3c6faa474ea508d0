// Notes each use of an Enzyme wrapper: on which nodes, with what result, and what the DOM held at that moment.
"use strict";

const { nameOf } = require("./faults.cjs");
const { attempt } = require("./page.cjs");
const { Roots, isShallow, isStatic, isWrapper, nodesOf } = require("./roots.cjs");
const { Scenes } = require("./scenes.cjs");

/** @typedef {import("./roots.cjs").Enzyme} Enzyme @typedef {import("./roots.cjs").Root} Root */

// What matters about these is the DOM that they found, and not the one that they left.
const ACTIONS = ["simulate", "setProps", "setState", "setContext", "unmount", "detach", "invoke"];
const LONGEST_TEXT = 20_000;

/** @param {any} value @param {number} depth @returns {object} */
function describe(value, depth = 2) {
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  if (type === "function") return { type, text: nameOf(value) };
  if (type !== "object" && type !== "array") return { type, text: String(value).slice(0, LONGEST_TEXT) };
  const isPlain = type === "array" || (value.constructor?.name === "Object" && !value.$$typeof);
  const names = depth > 0 && isPlain ? Object.keys(value).slice(0, 100) : [];
  return { type, text: "", members: Object.fromEntries(names.map((name) => [name, describe(value[name], depth - 1)])) };
}

class Recorder {
  #index = -1;
  /** Those of the running case. @type {Set<Root>} */
  #live = new Set();
  /** What earlier cases left in the document. @type {Element[]} */
  #leftovers = [];
  /** @type {object[]} */
  #uses = [];
  /** @type {object[]} */
  #pages = [];
  /** @type {object[]} */
  #described = [];
  #scenes = new Scenes();
  /** The wrapper that was last read or serialised. @type {Enzyme} */
  #latest;

  /** @param {import("./visit.cjs").Sandbox} sandbox @param {import("./snapshots.cjs").Snapshots} snapshots */
  constructor(sandbox, snapshots) {
    this.sandbox = sandbox;
    this.snapshots = snapshots;
    this.roots = new Roots(sandbox);
  }

  /** @param {number} index */
  enterCase(index) {
    // What a beforeAll has rendered is still there for the first case.
    if (this.#index >= 0 || index < 0) {
      for (const root of this.#live) this.roots.suspend(root);
      this.#live.clear();
    }
    this.#index = index;
    this.#leftovers = [...(this.sandbox.global.document?.body.children ?? [])];
  }

  /** @param {number} site @param {Function} render */
  renderer(site, render) {
    return (/** @type {unknown} */ element, /** @type {unknown} */ options) => {
      const wrapper = render(element, options);
      if (!isWrapper(wrapper)) return wrapper;
      this.roots.add(site, wrapper, element, options);
      this.#note(site, "mount", wrapper, [undefined, options], wrapper);
      return wrapper;
    };
  }

  /** @param {number} site @param {Enzyme} wrapper */
  on(site, wrapper) {
    if (!isWrapper(wrapper)) return undefined;
    return new Proxy(wrapper, {
      get: (_, key) => {
        const [member, found] = [String(key), wrapper[key]];
        if (typeof found !== "function") {
          this.#note(site, member, wrapper, [], found);
          return found;
        }
        return (/** @type {unknown[]} */ ...given) => {
          const acts = ACTIONS.includes(member);
          if (acts) this.#note(site, member, wrapper, given, undefined);
          const result = found.apply(wrapper, given);
          if (!acts) this.#note(site, member, wrapper, given, result);
          return result;
        };
      },
    });
  }

  /**
   * Never fails, so that a test that recording has upset still goes on to its end.
   * @param {number} site @param {Function} expect
   */
  expect(site, expect) {
    /** @param {any} matchers @returns {any} */
    const lenient = (matchers) =>
      new Proxy(matchers, {
        get(_, name) {
          const found = matchers[name];
          if (typeof found !== "function") return typeof found === "object" ? lenient(found) : found;
          return (/** @type {unknown[]} */ ...given) =>
            /** @type {any} */ (attempt(() => found(...given)))?.catch?.(() => {});
        },
      });
    return (/** @type {Enzyme} */ subject) => {
      if (isWrapper(subject)) this.#note(site, "expect", subject, [], undefined);
      const matchers = expect(subject);
      const { toMatchSnapshot } = matchers;
      matchers.toMatchSnapshot = (/** @type {unknown[]} */ ...given) => {
        attempt(() => this.#notePage(site, given.at(-1)));
        toMatchSnapshot(...given);
      };
      return lenient(matchers);
    };
  }

  finish() {
    const { load, global } = this.sandbox;
    if (this.#uses.length === 0 || !global.document) return;
    // Unlike the main entry, this one declares no hooks.
    const library = attempt(() => load("@testing-library/react/pure")) ?? load("@testing-library/react");
    this.#described = this.#scenes.describeAll(library, global.document);
  }

  account() {
    return { uses: this.#uses, scenes: this.#described, pages: this.#pages };
  }

  /**
   * What a snapshot of the DOM may hold, where Enzyme took one of its own tree.
   * @param {number} site @param {unknown} hint
   */
  #notePage(site, hint) {
    const { container } = this.roots.of(this.#latest);
    const elements = nodesOf(this.#latest).flatMap((node) => this.roots.elementsOf(node));
    const template = this.sandbox.global.document.createElement("template");
    template.innerHTML = container?.innerHTML;
    const [element, whole, fragment] = [elements[0] ?? null, container, template.content].map((part) =>
      attempt(() => this.snapshots.textOf(part)),
    );
    this.#pages.push({
      site,
      index: this.#index,
      key: this.snapshots.nextKey(hint),
      element,
      container: whole,
      fragment,
    });
  }

  /**
   * @param {number} site @param {string} member @param {Enzyme} wrapper @param {unknown[]} given
   * @param {Enzyme} result
   */
  #note(site, member, wrapper, given, result) {
    const event = { site, member, index: this.#index, given: given.map((value) => describe(value)) };
    this.#latest = isWrapper(result) ? result : wrapper;
    try {
      this.#uses.push({ ...event, ...this.#observe(wrapper, given[0], result) });
    } catch (error) {
      this.#uses.push({ ...event, problem: String(/** @type {Error} */ (error).message).split("\n")[0] });
    }
  }

  /** @param {Enzyme} wrapper @param {any} first @param {Enzyme} result */
  #observe(wrapper, first, result) {
    const root = this.roots.of(wrapper);
    this.#live.add(root);
    this.roots.refresh(root);
    this.roots.refreshDive(wrapper);
    if (isWrapper(result) && result !== wrapper) this.roots.follow(wrapper, result);
    const { number, elements } = this.#scenes.take(this.#tops());
    const numbers = new Map(elements.map((element, index) => [element, index]));
    /** @param {Enzyme} some */
    const nodesIn = (some) =>
      nodesOf(some).map((node) => ({
        name: node.name ?? nameOf(node.type),
        kind: isStatic(some) ? "host" : (node.nodeType ?? "text"),
        elements: this.roots.elementsOf(node).flatMap((element) => numbers.get(element) ?? []),
      }));
    const [element] = this.roots.elementsOf(nodesOf(wrapper)[0]);
    const matching =
      typeof first === "string" ? attempt(() => elements.filter((one) => one.matches(first))) : undefined;
    return {
      root_is_class: Boolean(root.element?.type?.prototype?.isReactComponent),
      is_root: wrapper === root.wrapper,
      is_shallow: isShallow(root.wrapper),
      scene: number,
      container: numbers.get(/** @type {Element} */ (root.container)) ?? -1,
      receiver: nodesIn(wrapper),
      selects: isWrapper(result),
      selected: isWrapper(result) ? nodesIn(result) : [],
      value: describe(isWrapper(result) ? undefined : result),
      is_css: matching !== undefined,
      matching: /** @type {Element[]} */ (matching ?? []).map((one) => numbers.get(one)),
      state: Object.fromEntries(
        ["value", "checked"].map((name) => [name, describe(element && Reflect.get(element, name), 0)]),
      ),
      inner_html: root.container?.innerHTML.slice(0, LONGEST_TEXT) ?? "",
      outer_html: element?.outerHTML.slice(0, LONGEST_TEXT) ?? "",
    };
  }

  /** What the body would hold, had Testing Library rendered the case's roots. @returns {Element[]} */
  #tops() {
    const { body } = this.sandbox.global.document;
    const containers = [...this.#live].flatMap(({ container }) => container ?? []);
    /** @param {Element} child */
    const isInUse = (child) =>
      !this.#leftovers.includes(child) || containers.some((container) => child.contains(container));
    return [
      ...new Set(containers.filter((container) => !body.contains(container))),
      ...[...body.children].filter(isInUse),
    ];
  }
}

module.exports = { Recorder };
