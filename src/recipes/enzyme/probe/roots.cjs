// Knows the rendering that each wrapper belongs to, and maps Enzyme's nodes to DOM elements.
"use strict";

const { ignoringErrors } = require("./cleanup.cjs");
const { MountedCopy } = require("./mounted_copy.cjs");
const { StubPlanner } = require("./stub_plans.cjs");
const { displayNameOf, field, isShallow, isStatic, nodesOf, outermost } = require("./nodes.cjs");

/** @typedef {import("./nodes.cjs").Enzyme} Enzyme @typedef {import("./stub_plans.cjs").StubPlan} StubPlan */

/** The result of one call of mount, shallow or render. */
class Root {
  /** @type {MountedCopy | undefined} */
  copy;
  /** @type {Element | undefined} */
  container;
  /** The wrappers that stand for the whole rendering: its own, and dives from those. @type {WeakSet<object>} */
  views = new WeakSet();
  /** The wrappers that `dive` made, each with the name of its component. @type {Map<Enzyme, string>} */
  dives = new Map();

  /** @param {number} site @param {Enzyme} wrapper @param {Enzyme} element @param {any} options */
  constructor(site, wrapper, element, options) {
    this.site = site;
    this.wrapper = wrapper;
    this.element = isStatic(wrapper) ? element : field(wrapper, "unrendered");
    this.options = options;
    this.context = options?.context ?? {};
    this.views.add(wrapper);
  }
}

/** React marks the element that it renders into. @param {Enzyme} node @returns {Element | undefined} */
function containerOf(node) {
  let fiber = node?.instance?._reactInternals ?? node?.instance?._reactInternalFiber;
  const [element] = node ? outermost(node) : [];
  const key = element && Object.keys(element).find((name) => /^__react(InternalInstance|Fiber)\$/.test(name));
  if (key) fiber ??= Reflect.get(element, key);
  while (fiber?.return) fiber = fiber.return;
  return fiber?.stateNode?.containerInfo ?? element?.parentElement ?? undefined;
}

class Roots {
  /** The root of each wrapper. @type {WeakMap<object, Root>} */
  #roots = new WeakMap();
  /** The DOM element for each static node, and for some components. @type {WeakMap<object, Element>} */
  #elements = new WeakMap();
  /** By the site of `shallow`. @type {Map<number, StubPlanner>} */
  #planners = new Map();

  /**
   * @param {import("./test_file_run.cjs").Sandbox} sandbox
   * @param {StubPlan[]} plans The stubs to render with.
   */
  constructor(sandbox, plans) {
    this.sandbox = sandbox;
    this.plans = plans;
  }

  /** @param {number} site @param {Enzyme} wrapper @param {Enzyme} [element] @param {unknown} [options] */
  add(site, wrapper, element, options) {
    const root = new Root(site, wrapper, element, options);
    this.#roots.set(wrapper, root);
    if (isShallow(wrapper) && !this.#planners.has(site))
      this.#planners.set(site, new StubPlanner(Boolean(field(wrapper, "options").disableLifecycleMethods)));
    return root;
  }

  /** @param {Enzyme} wrapper */
  knows(wrapper) {
    return this.#roots.has(wrapper) || (!isStatic(wrapper) && this.#roots.has(wrapper.root()));
  }

  /** A root made by uninstrumented code gets site 0. @param {Enzyme} wrapper @returns {Root} */
  of(wrapper) {
    const top = isStatic(wrapper) ? wrapper : wrapper.root();
    return this.#roots.get(wrapper) ?? this.#roots.get(top) ?? this.add(0, top);
  }

  /** @param {Root} root */
  plannerOf(root) {
    return isShallow(root.wrapper) ? this.#planners.get(root.site) : undefined;
  }

  /** @returns {StubPlan[]} */
  newPlans() {
    return [...this.#planners].map(([site, planner]) => planner.plan(site));
  }

  /** Brings the root's DOM up to date with what Enzyme last saw. @param {Root} root */
  refresh(root) {
    const { wrapper } = root;
    if (isShallow(wrapper)) return this.#refreshShallow(root);
    if (!isStatic(wrapper)) {
      root.container ??= containerOf(field(wrapper, "renderer").getNode());
    } else if (!root.copy && root.element) {
      const copy = this.#copyFor(root, () => false);
      this.#pairStatic(nodesOf(wrapper), outermost(copy.mount([root.element])));
      Object.assign(root, { copy, container: copy.container });
    }
  }

  /**
   * Notes that `made` comes from a method of `from`. `dive` and `render` start a new tree from a node.
   * @param {Enzyme} from @param {Enzyme} made
   */
  follow(from, made) {
    if (this.#roots.has(made)) return;
    const root = this.of(from);
    this.#roots.set(made, root);
    const [node] = nodesOf(from);
    const isNewTree = isStatic(made) ? !isStatic(from) : made.root() === made;
    if (!isNewTree || !node) return;
    if (root.views.has(from)) root.views.add(made);
    if (isStatic(made)) return this.#pairStatic(nodesOf(made), this.elementsOf(root, node));
    root.dives.set(made, displayNameOf(node.type));
    root.copy?.dives.set(node.props, made);
    root.copy?.invalidate();
    this.plannerOf(root)?.noteDive(node);
  }

  /**
   * Under `mount`, a selector also finds each component that passes a prop on to an element. Such a component stands
   * for that element, and not for the outermost element that it renders.
   * @param {Enzyme} found
   */
  narrow(found) {
    const hosts = nodesOf(found).filter(({ nodeType }) => nodeType === "host");
    for (const node of nodesOf(found).filter(({ nodeType }) => nodeType !== "host")) {
      const within = hosts.filter(({ instance }) => outermost(node).some((element) => element.contains(instance)));
      if (within.length === 1) this.#elements.set(node, within[0].instance);
    }
  }

  /** @param {Root} root @param {Enzyme} node @returns {Element[]} */
  elementsOf(root, node) {
    const element = node && this.#elements.get(node);
    if (element || !node?.nodeType) return element ? [element] : [];
    return isShallow(root.wrapper) ? (root.copy?.elementsOf(node) ?? []) : outermost(node);
  }

  /** @param {Root} root */
  #refreshShallow(root) {
    const planner = this.plannerOf(root);
    for (const wrapper of [root.wrapper, ...root.dives.keys()]) planner?.noteOutput(wrapper);
    const plan = this.plans.find(({ site }) => site === root.site);
    const stubs = new Set(plan ? [...plan.stubs, ...plan.opened] : []);
    const copy = (root.copy ??= this.#copyFor(root, (name) => stubs.has(name)));
    root.container = copy.container;
    try {
      copy.show(root.wrapper);
    } catch (error) {
      planner?.noteFailure((name) => {
        const trial = this.#copyFor(root, (other) => other !== name);
        trial.dives = copy.dives;
        const renders = ignoringErrors(() => (trial.show(root.wrapper), true));
        trial.empty();
        return !renders;
      });
      throw error;
    }
  }

  /** @param {Root} root @param {(name: string) => boolean} isStubbed */
  #copyFor(root, isStubbed) {
    /** @type {any} */
    const instance = ignoringErrors(() => root.wrapper.instance());
    return new MountedCopy(this.sandbox, { ...root.context, ...instance?.getChildContext?.() }, isStubbed);
  }

  /** @param {Enzyme[]} nodes @param {Element[]} elements */
  #pairStatic(nodes, elements) {
    nodes
      .filter(({ attribs }) => attribs)
      .forEach((node, index) => {
        if (node.name !== elements[index]?.localName) return;
        this.#elements.set(node, elements[index]);
        this.#pairStatic(node.children, [...elements[index].children]);
      });
  }
}

module.exports = { Root, Roots };
