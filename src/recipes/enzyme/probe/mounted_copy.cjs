// A shallow or static rendering has no DOM, so its output is mounted, with stubs for the children that a plan names.
"use strict";

const { ignoringErrors } = require("./cleanup.cjs");
const { canBeStubbed, childrenOf, descendantsOf, displayNameOf, nodesOf, outermost } = require("./nodes.cjs");

/** @typedef {import("./nodes.cjs").Enzyme} Enzyme */

/**
 * Ways to match a node with its mounted copy, the strictest first. A parent may have cloned it with other props.
 * @type {((node: Enzyme, other: Enzyme) => boolean)[]}
 */
const MATCHERS = [
  (node, other) => node.props === other.props.element?.props,
  (node, other) =>
    Object.keys(node.props).every((name) => name === "children" || Object.is(node.props[name], other.props[name])) &&
    (typeof node.props.children === "object" || node.props.children === other.props.children),
  (node, other) => node.props.children === other.props.children && node.props.className === other.props.className,
  (node, other) => node.props.className === other.props.className,
  () => true,
];

/** @param {unknown} child */
const isRenderable = (child) => Object(child) !== child || Array.isArray(child) || "$$typeof" in Object(child);

class MountedCopy {
  /** @type {Element} */
  container;
  /** The wrapper that `dive` made from a node, by the node's props. @type {WeakMap<object, Enzyme>} */
  dives = new WeakMap();
  /** @type {Enzyme} */
  #mounted;
  /** The mounted node for each original, by its props. @type {WeakMap<object, Enzyme>} */
  #nodes = new WeakMap();
  /** The wrappers whose output is mounted, each with that output. @type {[Enzyme, Enzyme[]][]} */
  #shown = [];
  /** @type {unknown} */
  #error;

  /**
   * @param {import("./test_file_run.cjs").Sandbox} sandbox
   * @param {object} context The legacy context.
   * @param {(name: string) => boolean} isStubbed
   */
  constructor(sandbox, context, isStubbed) {
    this.React = sandbox.load("react");
    this.enzyme = sandbox.load("enzyme");
    this.context = context;
    this.isStubbed = isStubbed;
    this.container = sandbox.global.document.createElement("div");
  }

  /** Renders the same DOM as the stub in templates/componentHelpers.ts. @param {Enzyme} props */
  #Stub = ({ element, children }) => {
    const shown = Object.entries(element.props)
      .filter(([, value]) => ["string", "number"].includes(typeof value) || value === true)
      .filter(([name]) => !["children", "style"].includes(name))
      .map(([name, value]) => [name === "className" ? "class" : name, String(value)]);
    const attributes = { "data-testid": displayNameOf(element.type), ...Object.fromEntries(shown) };
    return this.React.createElement("component-stub", attributes, children);
  };

  /** Stands for a child that a test has dived into. @param {Enzyme} props */
  #Dive = ({ children }) => children ?? null;

  /** Mounts the output of a shallow wrapper, unless that is already there. @param {Enzyme} wrapper */
  show(wrapper) {
    /** @param {[Enzyme, Enzyme[]]} shown */
    const isCurrent = ([source, nodes]) => nodesOf(source).every((node, index) => node.props === nodes[index]?.props);
    const hasSameLength = this.#shown.every(([source, nodes]) => nodesOf(source).length === nodes.length);
    if (this.#shown.length === 0 || !hasSameLength || !this.#shown.every(isCurrent)) {
      this.#shown = [];
      this.#error = undefined;
      try {
        this.#pair(nodesOf(wrapper), this.mount(this.#outputOf(wrapper)));
      } catch (error) {
        this.#error = error;
      }
    }
    if (this.#error) throw this.#error;
  }

  /** @param {Enzyme[]} elements @returns {Enzyme} The top of the mounted tree. */
  mount(elements) {
    const { React, context } = this;
    const children =
      elements.length <= 1 ? (elements[0] ?? null) : React.createElement(React.Fragment, {}, ...elements);
    const mounted = this.#mounted;
    // A render that throws unmounts the tree.
    this.#mounted = undefined;
    /** @param {{children: unknown}} props */
    const Holder = (props) => props.children;
    const childContextTypes = Object.fromEntries(Object.keys(context).map((name) => [name, () => null]));
    const options = { context, childContextTypes, attachTo: this.container };
    this.#mounted =
      mounted?.setProps({ children }) ?? this.enzyme.mount(React.createElement(Holder, { children }), options);
    return this.#mounted.getNodeInternal();
  }

  /** The next show() mounts again. */
  invalidate() {
    this.#shown = [];
  }

  /** Keeps the copy from affecting later cases. */
  empty() {
    ignoringErrors(() => this.#mounted?.setProps({ children: null }));
    this.invalidate();
  }

  /** @param {Enzyme} node @returns {Element[]} */
  elementsOf(node) {
    const mounted = node.props && this.#nodes.get(node.props);
    return mounted ? outermost(mounted) : [];
  }

  /** @param {Enzyme} node */
  isStub(node) {
    return Boolean(node.props) && this.#nodes.get(node.props)?.type === this.#Stub;
  }

  /** @param {unknown} component A type or its name. @returns {Element[]} */
  stubsOf(component) {
    const stubs = descendantsOf(this.#mounted?.getNodeInternal()).filter(({ type }) => type === this.#Stub);
    return stubs
      .filter(({ props: { element } }) => element.type === component || displayNameOf(element.type) === component)
      .flatMap(outermost);
  }

  /** @param {Enzyme} wrapper @returns {Enzyme[]} */
  #outputOf(wrapper) {
    const nodes = nodesOf(wrapper);
    this.#shown.push([wrapper, nodes]);
    return nodes.map((node) => (node.type ? this.#copy(node) : node));
  }

  /** @param {Enzyme} element An element, a node or any other child. @returns {Enzyme} */
  #copy(element) {
    if (Array.isArray(element)) return element.map((child) => this.#copy(child));
    if (!element?.type || !element.props) return element;
    const { React } = this;
    const { type, props } = element;
    const key = element.key ?? undefined;
    const dive = this.dives.get(props);
    const children = dive ? this.#outputOf(dive) : this.#copy([props.children].flat());
    if (canBeStubbed(type) && this.isStubbed(displayNameOf(type)))
      return React.createElement(this.#Stub, { element, key }, ...children.filter(isRenderable));
    if (dive) return React.createElement(this.#Dive, { element, key }, ...children);
    return React.createElement(type, { ...props, key }, ...(typeof props.children === "object" ? children : []));
  }

  /** @param {Enzyme[]} nodes @param {Enzyme} parent The mounted node that holds their copies. */
  #pair(nodes, parent) {
    /** @param {Enzyme} node */
    const typeOf = ({ type, props }) => (type === this.#Stub || type === this.#Dive ? props.element.type : type);
    // A direct child is the likelier match than a node that some real child has rendered.
    let free = [...new Set([...childrenOf(parent), ...descendantsOf(parent)])];
    for (const node of nodes.filter(({ props }) => props)) {
      const alike = free.filter((other) => [node.type, node.type?.type].includes(typeOf(other)));
      const mounted = MATCHERS.map((matches) => alike.find((other) => matches(node, other))).find(Boolean);
      if (mounted) this.#nodes.set(node.props, mounted);
      else this.#nodes.delete(node.props);
      const dive = this.dives.get(node.props);
      this.#pair(dive ? nodesOf(dive) : childrenOf(node), mounted ?? parent);
      const taken = new Set(mounted ? [mounted, ...descendantsOf(mounted)] : []);
      free = free.filter((other) => !taken.has(other));
    }
  }
}

module.exports = { MountedCopy };
