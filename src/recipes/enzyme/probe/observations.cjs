// Describes one use of a wrapper in terms of the DOM.
"use strict";

const { ignoringErrors } = require("./cleanup.cjs");
const { MountedCopy } = require("./mounted_copy.cjs");
const nodes = require("./nodes.cjs");

const { canBeStubbed, descendantsOf, displayNameOf, isClass, isComponent, isShallow, isStatic, nodesOf } = nodes;

/** @typedef {import("./nodes.cjs").Enzyme} Enzyme @typedef {import("./roots.cjs").Root} Root */

const MAX_TEXT_LENGTH = 20_000;
const SERIALISING = ["expect", "argument", "debug"];
// A component's name where a CSS selector would have a tag, such as `Button` or `withRouter(Page)`.
const COMPONENT_NAME = /(?<=^|[\s>+~,])(?:\w+\([\w()]+\)|[A-Z]\w*)(?![^[]*\])/g;

/** @param {any} value @param {number} depth @returns {object} */
function describe(value, depth = 2) {
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  if (type === "function") return { type, text: displayNameOf(value) };
  if (type !== "object" && type !== "array") return { type, text: String(value).slice(0, MAX_TEXT_LENGTH) };
  if (value.$$typeof)
    return value.props
      ? { type: "element", text: isComponent(value.type) ? displayNameOf(value.type) : "" }
      : { type: "function", text: displayNameOf(value) };
  const isPlain = type === "array" || value.constructor?.name === "Object";
  const names = depth > 0 && isPlain ? Object.keys(value).slice(0, 100) : [];
  return { type, text: "", members: Object.fromEntries(names.map((name) => [name, describe(value[name], depth - 1)])) };
}

/** The names of the components that a selector asks for. @param {any} selector @returns {string[]} */
function componentsIn(selector) {
  if (typeof selector === "string") return selector.match(COMPONENT_NAME) ?? [];
  const type = selector?.props && selector.$$typeof ? selector.type : selector;
  return isComponent(type) ? [displayNameOf(type)] : [];
}

/** The CSS selector that comes closest to an Enzyme selector. @param {any} selector @returns {string} */
function cssFor(selector) {
  if (typeof selector === "string") return selector.replace(COMPONENT_NAME, '[data-testid="$&"]');
  if (selector?.styledComponentId) return String(selector);
  if (selector?.constructor?.name !== "Object" || selector.$$typeof) return "";
  const names = /** @type {Record<string, string>} */ ({ className: "class", htmlFor: "for" });
  const parts = Object.entries(selector).map(([name, value]) =>
    Object(value) === value ? undefined : `[${names[name] ?? name}=${JSON.stringify(String(value))}]`,
  );
  return parts.includes(undefined) ? "" : parts.join("");
}

/** Whether the DOM shows all that a snapshot of the node would. @param {Enzyme} node */
const isPlainMarkup = (node) =>
  [node, ...descendantsOf(node)].every(
    ({ type, props }) =>
      !canBeStubbed(type) && Object.entries(props ?? {}).every(([, value]) => typeof value !== "function"),
  );

/** The elements that a mounted node has returned itself, outside any child. @param {Enzyme} node @returns {Enzyme[]} */
const hostsOf = (node) =>
  nodes.childrenOf(node).flatMap((child) => (child.nodeType === "host" ? [child, ...hostsOf(child)] : []));

class Observer {
  /** @param {import("./test_file_run.cjs").Sandbox} sandbox @param {import("./roots.cjs").Roots} roots */
  constructor(sandbox, roots) {
    this.sandbox = sandbox;
    this.roots = roots;
  }

  /**
   * @param {{member: string, wrapper: Enzyme, first: any, result: Enzyme}} use
   * @param {Element[]} elements The elements of the DOM snapshot.
   */
  observe({ member, wrapper, first, result }, elements) {
    const root = this.roots.of(wrapper);
    const numbers = new Map(elements.map((element, index) => [element, index]));
    /** @param {Element[]} some */
    const numbered = (some) => some.flatMap((element) => numbers.get(element) ?? []);
    /** @param {Enzyme} some */
    const describeNodes = (some) =>
      nodesOf(some).map((node) => ({
        ...this.#describeNode(root, some, node),
        elements: numbered(this.roots.elementsOf(root, node)),
      }));
    const [element] = this.roots.elementsOf(root, nodesOf(wrapper)[0]);
    const selector = cssFor(first);
    const matching = selector ? ignoringErrors(() => elements.filter((node) => node.matches(selector))) : undefined;
    const readsMarkup = member === "html" || Boolean(first?.$$typeof && first.props);
    return {
      container: numbers.get(/** @type {Element} */ (root.container)) ?? -1,
      receiver: describeNodes(wrapper),
      selected: nodes.isWrapper(result) && this.roots.of(result) === root ? describeNodes(result) : [],
      selector: matching ? selector : "",
      matching: numbered(/** @type {Element[]} */ (matching ?? [])),
      stubs: componentsIn(first).length > 0 ? numbered(root.copy?.stubsOf(first.props ? first.type : first) ?? []) : [],
      is_plain_markup: isShallow(wrapper) && SERIALISING.includes(member) && nodesOf(wrapper).every(isPlainMarkup),
      state: Object.fromEntries(
        ["value", "checked"].map((name) => [name, describe(element && Reflect.get(element, name), 0)]),
      ),
      inner_html: (readsMarkup && root.container?.innerHTML.slice(0, MAX_TEXT_LENGTH)) || "",
      outer_html: (readsMarkup && element?.outerHTML.slice(0, MAX_TEXT_LENGTH)) || "",
      argument_html: readsMarkup && first ? (ignoringErrors(() => this.#markupOf(root, first)) ?? "") : "",
    };
  }

  /** @param {Root} root @param {Enzyme} wrapper @param {Enzyme} node */
  #describeNode(root, wrapper, node) {
    if (isStatic(wrapper)) return { name: node.name ?? "", kind: "host" };
    if (!node.nodeType) return { kind: "text" };
    const { type } = node;
    const kind = !isComponent(type) ? "host" : isClass(type) ? "class" : typeof type;
    const described = { name: displayNameOf(type), kind, is_stub: root.copy?.isStub(node) ?? false };
    if (isShallow(wrapper)) return described;
    const [top] = nodesOf(root.wrapper);
    if (kind === "host")
      return { ...described, is_own: hostsOf(top).some(({ instance }) => instance === node.instance) };
    const copies = top ? [top, ...descendantsOf(top)].filter((other) => other.type === type) : [];
    return { ...described, copies: copies.length, position: copies.findIndex(({ props }) => props === node.props) };
  }

  /** @param {Root} root @param {Enzyme} element */
  #markupOf(root, element) {
    const copy = new MountedCopy(this.sandbox, root.context, () => false);
    copy.mount([element]);
    const html = copy.container.innerHTML;
    copy.empty();
    return html;
  }
}

module.exports = { Observer, componentsIn, describe };
