// Records each use of an Enzyme wrapper: its origin, its nodes, the result, and the DOM at that moment.
"use strict";

const { ignoringErrors } = require("./cleanup.cjs");
const { Dives, describeRendering } = require("./dives.cjs");
const { DomSnapshots } = require("./dom_snapshots.cjs");
const { displayNameOf, field, isClass, isShallow, isStatic, isWrapper, nodesOf } = require("./nodes.cjs");
const { Observer, componentsIn, describe } = require("./observations.cjs");
const { Roots } = require("./roots.cjs");

/** @typedef {import("./nodes.cjs").Enzyme} Enzyme @typedef {import("./roots.cjs").Root} Root */

// These methods change the DOM, so they are recorded before they run.
const ACTIONS = ["simulate", "setProps", "setState", "setContext", "unmount", "detach", "invoke"];
// On a whole rendering, these methods do not look at its top node.
const OF_THE_WHOLE = [
  ...ACTIONS.slice(1, -1),
  "mount",
  "find",
  "findWhere",
  "update",
  "instance",
  "state",
  "expect",
  "argument",
];
const SEARCHES = ["find", "filter", "exists", "is", "closest", "children", "contains", "containsMatchingElement"];

/** A value that is new whenever the root has rendered again. @param {Root} root @returns {unknown[]} */
function versionOf({ wrapper, dives, container }) {
  if (isStatic(wrapper)) return [];
  /** @param {Enzyme} some */
  const outputOf = (some) => [field(some, "renderer").getNode()?.rendered].flat()[0]?.props;
  if (isShallow(wrapper)) return [wrapper, ...dives.keys()].map(outputOf);
  return [nodesOf(wrapper)[0]?.instance?.state, container?.innerHTML];
}

class Recorder {
  #index = -1;
  /** The roots that the running case has used. @type {Set<Root>} */
  #live = new Set();
  /** What earlier cases left in the document. @type {Element[]} */
  #leftovers = [];
  /** @type {object[]} */
  #uses = [];
  /** @type {object[]} */
  #snapshotCandidates = [];
  /** @type {object[]} */
  #described = [];
  #domSnapshots = new DomSnapshots();
  #dives = new Dives();
  /** The wrapper that was last read or serialised. @type {Enzyme} */
  #latest;
  /** The site of the call that returned each wrapper. @type {WeakMap<object, number>} */
  #madeAt = new WeakMap();
  /** The call whose callback may be running. */
  #calling = { site: 0, member: "" };
  /** By statement, the versions of the roots before it ran. @type {Map<number, Map<Root, unknown[]>>} */
  #versions = new Map();
  /** The statements during which a component rendered again. @type {Set<number>} */
  #updating = new Set();

  /**
   * @param {import("./test_file_run.cjs").Sandbox} sandbox
   * @param {import("./jest_snapshots.cjs").JestSnapshots} snapshots
   * @param {import("./stub_plans.cjs").StubPlan[]} plans
   */
  constructor(sandbox, snapshots, plans) {
    this.sandbox = sandbox;
    this.snapshots = snapshots;
    this.roots = new Roots(sandbox, plans);
    this.observer = new Observer(sandbox, this.roots);
    ignoringErrors(() => this.#dives.watch(sandbox.load("enzyme").ShallowWrapper.prototype));
  }

  /** @param {number} index */
  enterCase(index) {
    // What a beforeAll has rendered is still there for the first case.
    if (this.#index >= 0 || index < 0) {
      for (const root of this.#live) if (isShallow(root.wrapper)) root.copy?.empty();
      this.#live.clear();
    }
    this.#index = index;
    this.#leftovers = [...(this.sandbox.global.document?.body.children ?? [])];
  }

  /** An imported function may render, as `mount` does, or take a wrapper. @param {number} site @param {any} imported */
  imported(site, imported) {
    return (/** @type {Enzyme[]} */ ...args) => {
      const result = imported(...args);
      const given = args.findIndex(isWrapper);
      if (isWrapper(result) && !this.roots.knows(result)) this.#addRoot(site, result, args);
      else if (given >= 0) this.#record(site, "argument", args[given], [given], result);
      return result;
    };
  }

  /** @param {number} site @param {Enzyme} wrapper */
  on(site, wrapper) {
    if (!isWrapper(wrapper) || this.#calling.member === "findWhere") return undefined;
    if (!this.#madeAt.has(wrapper)) this.#madeAt.set(wrapper, -this.#calling.site);
    return new Proxy(wrapper, {
      get: (_, key) => {
        const [member, found] = [String(key), wrapper[key]];
        if (typeof found === "function")
          return (/** @type {unknown[]} */ ...args) => this.#call(site, member, wrapper, args);
        this.#record(site, member, wrapper, [], found);
        return found;
      },
    });
  }

  /**
   * Records what a matcher for wrappers will read from its subject.
   * @param {number} site @param {Enzyme} subject @param {string} member @param {() => unknown[]} args
   */
  read(site, subject, member, args) {
    ignoringErrors(() => {
      const found = this.on(site, subject)?.[member];
      if (typeof found === "function") found(...args());
    });
  }

  /** @param {number} site */
  beforeStatement(site) {
    this.#versions.set(site, new Map([...this.#live].map((root) => [root, this.#versionOf(root)])));
  }

  /** @param {number} site */
  afterStatement(site) {
    for (const [root, before] of this.#versions.get(site) ?? []) {
      const now = this.#versionOf(root);
      if (before.every((part, index) => part === now[index])) continue;
      this.#updating.add(site);
      if (isShallow(root.wrapper)) this.#renderAgain(root);
    }
  }

  /**
   * An `expect` that never throws, so that a test runs to its end even if recording changes its behaviour.
   * @param {number} site @param {Function} expect
   */
  expect(site, expect) {
    /** @param {any} matchers @returns {any} */
    const lenient = (matchers) =>
      new Proxy(matchers, {
        get(_, name) {
          const found = matchers[name];
          if (typeof found !== "function") return typeof found === "object" ? lenient(found) : found;
          return (/** @type {unknown[]} */ ...args) =>
            /** @type {any} */ (ignoringErrors(() => found(...args)))?.catch?.(() => {});
        },
      });
    return (/** @type {Enzyme} */ subject) => {
      if (isWrapper(subject)) {
        // A matcher brings a whole rendering up to date before it looks.
        if (!isStatic(subject)) subject.getNodesInternal();
        this.#record(site, "expect", subject, [], undefined);
      }
      const matchers = expect(subject);
      if (!("toMatchSnapshot" in matchers)) return matchers;
      const { toMatchSnapshot } = matchers;
      matchers.toMatchSnapshot = (/** @type {unknown[]} */ ...args) => {
        ignoringErrors(() => this.#recordSnapshot(site, args.at(-1)));
        toMatchSnapshot(...args);
      };
      matchers.toMatchInlineSnapshot = () => this.#recordSnapshot(site, undefined, true);
      return lenient(matchers);
    };
  }

  finish() {
    const { load, global } = this.sandbox;
    if (this.#uses.length === 0 || !global.document) return;
    // Unlike the main entry, the `pure` entry declares no hooks.
    const library = ignoringErrors(() => load("@testing-library/react/pure")) ?? load("@testing-library/react");
    this.#described = this.#domSnapshots.describeAll(library, global.document);
  }

  report() {
    return {
      uses: this.#uses,
      dom_snapshots: this.#described,
      snapshot_candidates: this.#snapshotCandidates,
      stub_plans: this.roots.newPlans(),
      updating_statements: [...this.#updating].sort((a, b) => a - b),
    };
  }

  /** @param {Root} root */
  #versionOf(root) {
    return /** @type {unknown[]} */ (ignoringErrors(() => versionOf(root)) ?? []);
  }

  /** The new output may hold a child that throws, although the test never looks at it. @param {Root} root */
  #renderAgain(root) {
    try {
      for (const wrapper of [root.wrapper, ...root.dives.keys()]) wrapper.getNodesInternal();
      this.roots.refresh(root);
    } catch {
      this.#record(root.site, "mount", root.wrapper, [undefined, root.options], root.wrapper);
    }
  }

  /** @param {number} site @param {Enzyme} wrapper @param {unknown[]} args */
  #addRoot(site, wrapper, args) {
    const [element, options] = args;
    const dives = isShallow(wrapper) ? this.#dives.before(wrapper) : [];
    const top = isStatic(wrapper) ? wrapper : (dives[0]?.from ?? wrapper).root();
    const root = this.roots.add(site, top, element, options);
    const rendering = isShallow(top) && wrapper.root() === wrapper ? describeRendering(top, args) : {};
    if (isShallow(top)) root.context = field(top, "options").context ?? {};
    for (const { from, made } of dives) {
      ignoringErrors(() => this.roots.refresh(root));
      this.roots.follow(from, made);
      root.views.add(made);
    }
    this.#record(site, "mount", wrapper, [undefined, options], wrapper);
    Object.assign(/** @type {object} */ (this.#uses.at(-1)), rendering);
  }

  /** @param {number} site @param {string} member @param {Enzyme} wrapper @param {unknown[]} args @returns {unknown} */
  #call(site, member, wrapper, args) {
    const acts = ACTIONS.includes(member);
    if (acts && !isStatic(wrapper)) wrapper.getNodesInternal();
    if (acts) this.#record(site, member, wrapper, args, undefined);
    const outer = this.#calling;
    this.#calling = { site, member };
    let result;
    try {
      result = wrapper[member](...args);
    } finally {
      this.#calling = outer;
    }
    // What `exists` looked for is recorded as a selection.
    const found = member === "exists" && args.length > 0 ? wrapper.find(args[0]) : result;
    if (!acts) this.#record(site, member, wrapper, args, found);
    if (member !== "renderProp") return result;
    // The site of the new rendering is just after that of `renderProp`, since no other site can be there.
    return (/** @type {unknown[]} */ ...given) => {
      const rendered = result(...given);
      this.#addRoot(site + 1, rendered, []);
      return rendered;
    };
  }

  /**
   * Records the DOM snapshots that may replace a snapshot of Enzyme's tree.
   * @param {number} site @param {unknown} hint
   */
  #recordSnapshot(site, hint, isInline = false) {
    const root = this.roots.of(this.#latest);
    const elements = nodesOf(this.#latest).flatMap((node) => this.roots.elementsOf(root, node));
    const template = this.sandbox.global.document.createElement("template");
    template.innerHTML = root.container?.innerHTML;
    const [element, container, fragment] = [elements[0] ?? null, root.container, template.content].map((part) =>
      ignoringErrors(() => this.snapshots.textOf(part)),
    );
    const key = isInline ? "" : this.snapshots.nextKey(hint);
    this.#snapshotCandidates.push({ site, index: this.#index, key, element, container, fragment });
  }

  /**
   * @param {number} site @param {string} member @param {Enzyme} wrapper @param {unknown[]} args
   * @param {Enzyme} result
   */
  #record(site, member, wrapper, args, result) {
    const root = this.roots.of(wrapper);
    const selects = isWrapper(result);
    const use = {
      site,
      member,
      index: this.#index,
      arguments: args.map((value) => describe(value)),
      value: describe(selects ? undefined : result),
      selects,
      made_at: this.#madeAt.get(wrapper) ?? 0,
      root_site: root.site,
      root_name: displayNameOf(root.element?.type),
      root_is_class: isClass(root.element?.type),
      is_root: root.views.has(wrapper),
      is_shallow: isShallow(root.wrapper),
      dived_into: root.dives.get(wrapper) ?? "",
    };
    this.#live.add(root);
    this.#latest = selects ? result : wrapper;
    if (selects && !this.#madeAt.has(result)) this.#madeAt.set(result, site);
    ignoringErrors(() => this.roots.refresh(root));
    try {
      if (selects) this.roots.follow(wrapper, result);
      const isMounted = selects && !isStatic(result) && !isShallow(result);
      if (isMounted && ["find", "exists"].includes(member) && componentsIn(args[0]).length === 0)
        this.roots.narrow(result);
      this.#plan(root, member, wrapper, args[0], result);
      this.roots.refresh(root);
      const { number, elements } = this.#domSnapshots.take(this.#topElements());
      const observed = this.observer.observe({ member, wrapper, first: args[0], result }, elements);
      const seen = [...observed.receiver, ...observed.selected].flatMap((node) => node.elements);
      this.#domSnapshots.noteUse(seen.map((index) => elements[index]));
      this.#uses.push({ ...use, ...observed, dom_snapshot: number });
    } catch (error) {
      this.#uses.push({ ...use, problem: String(/** @type {Error} */ (error).message).split("\n")[0] });
    }
  }

  /** @param {Root} root @param {string} member @param {Enzyme} wrapper @param {unknown} first @param {Enzyme} result */
  #plan(root, member, wrapper, first, result) {
    const planner = this.roots.plannerOf(root);
    if (!planner || isStatic(wrapper)) return;
    const isWhole = wrapper.root() === wrapper;
    if (!isWhole || !OF_THE_WHOLE.includes(member)) planner.noteUse(nodesOf(wrapper));
    if (isWrapper(result) && !isStatic(result) && result.root() !== result) planner.noteUse(nodesOf(result));
    if (SEARCHES.includes(member) && (member !== "contains" || typeof first !== "string"))
      planner.noteSearch(componentsIn(first));
  }

  /** The children that the body would have if Testing Library had rendered this case. @returns {Element[]} */
  #topElements() {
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
