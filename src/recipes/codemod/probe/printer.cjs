// Watches recast print whole files. Only the tree that it is given shows whether the codemod meant to change the white
// space in JSX text or in a template string, so that is settled here.
"use strict";

/**
 * @typedef {object} Print
 * @property {string} text
 * @property {string} plain What recast alone gives.
 * @property {string[]} templates The parts of template strings that the codemod wrote or edited.
 * @property {string[]} [comments] Those in the tree, unless the codemod has added, moved or edited any.
 */

const NOT_CHILDREN = /^(loc|original|tokens|comments|extra)$/;

/** @param {any} value @param {Set<any>} nodes */
function collect(value, nodes) {
  if (!value || typeof value !== "object" || nodes.has(value)) return nodes;
  if (value.type) nodes.add(value);
  for (const [key, child] of Object.entries(value)) if (!NOT_CHILDREN.test(key)) collect(child, nodes);
  return nodes;
}

/** The source for a JSX text, whose value has its entities decoded. @param {any} node @returns {string} */
function sourceOf({ value, original }) {
  const raw = original?.extra?.raw ?? original?.raw ?? original?.value;
  if (value === original?.value) return raw;
  if (raw === original?.value) return value;
  return value.replace(/[<>{}\u00a0]|&(?=#?\w+;)/g, (/** @type {string} */ sign) => `&#${sign.charCodeAt(0)};`);
}

/** @param {any} node */
const isWrittenTemplate = (node) => node.type === "TemplateElement" && node.value.raw !== node.original?.value.raw;

/**
 * Prints a tree whose texts are placeholders, since recast trims JSX text, decodes its entities and indents template
 * strings. Undefined if the tree has nothing that recast would damage.
 * @param {any[]} nodes @param {() => string} print
 */
function printExactly(nodes, print) {
  /** @type {string[]} */
  const texts = [];
  const placeholderFor = (/** @type {string} */ text) => `\u{F0000}${texts.push(text) - 1}\u{F0000}`;
  /** @type {[any, string, any][]} */
  const saved = [];
  const set = (/** @type {any} */ object, /** @type {string} */ key, /** @type {any} */ value) => {
    saved.push([object, key, object[key]]);
    object[key] = value;
  };
  const jsxTexts = new Set(nodes.filter((node) => node.type === "JSXText" && /[^ \t\r\n]/.test(node.value)));
  const sources = [...jsxTexts].map((node) => [node, sourceOf(node), node.value === node.original?.value]);
  for (const [node, source, isUnedited] of sources) {
    set(node, "value", placeholderFor(source));
    // Otherwise it would look edited, and more would be reprinted.
    if (isUnedited) set(node.original, "value", node.value);
  }
  let shebang = "";
  for (const node of nodes) {
    if (isWrittenTemplate(node) && node.value.raw.includes("\n"))
      set(node, "value", { raw: placeholderFor(node.value.raw) });
    // An element that has moved into another would bring its parentheses along, as text.
    for (const child of node.children ?? []) if (child?.extra?.parenthesized) set(child.extra, "parenthesized", false);
    // recast prints it after the directives, and without its line break.
    if (node.interpreter) {
      shebang = `#!${node.interpreter.value}`;
      set(node, "interpreter", null);
    }
  }
  try {
    if (saved.length === 0) return undefined;
    const text = print().replace(/\u{F0000}(\d+)\u{F0000}/gu, (_, index) => texts[index]);
    return shebang && !text.startsWith("#!") ? `${shebang}\n${text}` : text;
  } finally {
    for (const [object, key, value] of saved.reverse()) object[key] = value;
  }
}

/** @param {any} comment */
const commentSource = ({ type, value }) => (type.includes("Line") ? `//${value}` : `/*${value}*/`);

/** @param {any[]} nodes @returns {string[] | undefined} */
function untouchedComments(nodes) {
  const commentsOf = (/** @type {any} */ node) => (node?.comments ?? []).map(commentSource);
  const isUntouched = (/** @type {any} */ node) => `${commentsOf(node)}` === `${commentsOf(node.original)}`;
  if (!nodes.every(isUntouched)) return undefined;
  return [...new Set(nodes.flatMap((node) => node.comments ?? []))].map(commentSource);
}

/** @param {any} recast @param {(print: Print) => void} listener */
function watchPrinter(recast, listener) {
  const print = recast.print;
  recast.print = (/** @type {any} */ nodeOrPath, /** @type {any} */ options) => {
    const result = print(nodeOrPath, options);
    const root = nodeOrPath?.type ? nodeOrPath : nodeOrPath?.value;
    if (root?.type !== "File" && root?.type !== "Program") return result;
    const nodes = [...collect(root, new Set())];
    const plain = result.code;
    result.code = printExactly(nodes, () => print(nodeOrPath, options).code) ?? plain;
    const templates = nodes.filter(isWrittenTemplate).map((node) => node.value.raw);
    listener({ text: result.code, plain, templates, comments: untouchedComments(nodes) });
    return result;
  };
}

module.exports = { watchPrinter };
