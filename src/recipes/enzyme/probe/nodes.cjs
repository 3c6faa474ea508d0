// Reads Enzyme's wrappers and the nodes of its trees, without changing them.
"use strict";

/** A node of Enzyme's tree or of Cheerio's, a wrapper around some, or a React element. @typedef {any} Enzyme */

/**
 * Reads a private field, since the public methods would bring the wrapper up to date.
 * @type {(wrapper: Enzyme, name: string) => any}
 */
const field = (wrapper, name) =>
  wrapper[Object.getOwnPropertySymbols(wrapper).find((key) => key.description?.endsWith(`__${name}__`)) ?? name];

/** @param {Enzyme} value */
const isStatic = (value) => value?.cheerio === "[cheerio object]";
/** @param {Enzyme} value */
const isWrapper = (value) =>
  isStatic(value) || (typeof value === "object" && typeof value?.getNodesInternal === "function");
/** @param {Enzyme} wrapper */
const isShallow = (wrapper) => typeof wrapper.dive === "function";
/** @param {Enzyme} wrapper @returns {Enzyme[]} */
const nodesOf = (wrapper) => (isStatic(wrapper) ? wrapper.toArray() : field(wrapper, "nodes")).filter(Boolean);
/** @param {Enzyme} node @returns {Enzyme[]} */
const childrenOf = (node) => [node?.rendered].flat(Infinity).filter((child) => child && typeof child === "object");
/** @param {Enzyme} node @returns {Enzyme[]} */
const descendantsOf = (node) => childrenOf(node).flatMap((child) => [child, ...descendantsOf(child)]);
/** @param {Enzyme} node @returns {Element[]} */
const outermost = (node) =>
  node.nodeType === "host" ? [node.instance].filter(Boolean) : childrenOf(node).flatMap(outermost);

/** @param {any} type */
const isClass = (type) => Boolean(type?.prototype?.isReactComponent);
/** @param {any} type */
const isComponent = (type) => typeof type === "function" || Boolean(type?.render ?? type?.type);
/** A module mock may put a name such as "Button" in place of a component. @param {any} type */
const canBeStubbed = (type) => isComponent(type) || (typeof type === "string" && /^[A-Z]|-/.test(type));

/** The name that Enzyme and templates/componentHelpers.ts give a type. @param {any} type @returns {string} */
function displayNameOf(type) {
  if (typeof type === "string") return type;
  if (!isComponent(type)) return "";
  if (type.displayName || typeof type === "function") return type.displayName || type.name || "Component";
  if (type.type) return `Memo(${displayNameOf(type.type)})`;
  return type.render.displayName || type.render.name ? `ForwardRef(${displayNameOf(type.render)})` : "ForwardRef";
}

module.exports = {
  canBeStubbed,
  childrenOf,
  descendantsOf,
  displayNameOf,
  field,
  isClass,
  isComponent,
  isShallow,
  isStatic,
  isWrapper,
  nodesOf,
  outermost,
};
