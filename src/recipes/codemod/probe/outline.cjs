// Describes a file independently of its formatting: its syntax tree as text, its comments, its names and its template
// strings.
"use strict";

const { createRequire } = require("node:module");
const { nameCollector } = require("./names.cjs");
const { jscodeshiftRequire } = require("./packages.cjs");
const { commentText, jsxText, parse } = require("./parse.cjs");

const LAYOUT = /^(start|end|loc|range|extra|raw|shorthand|selfClosing|closing\w+)$/;

/** @param {any[]} children */
function jsxChildren(children) {
  /** @type {any[]} */
  const merged = [];
  for (const child of children) {
    const isString = child.expression?.type === "StringLiteral";
    const item = child.type === "JSXText" ? jsxText(child.value) : isString ? child.expression.value : child;
    if (item === "" || child.expression?.type === "JSXEmptyExpression") continue;
    merged.push(typeof item === "string" && typeof merged.at(-1) === "string" ? merged.pop() + item : item);
  }
  return merged;
}

/** @this {any} @param {string} key @param {any} value */
function withoutLayout(key, value) {
  if (LAYOUT.test(key)) return undefined;
  if (key === "children" && Array.isArray(value)) return jsxChildren(value);
  if (key === "key" && !this.computed) return `${value.name ?? value.value ?? value.id?.name}`;
  if (this.type === "JSXAttribute" && value?.expression?.type === "StringLiteral") return value.expression;
  if (typeof value === "bigint") return `${value}`;
  return Array.isArray(value) ? value.filter((node) => node?.type !== "EmptyStatement") : value;
}

/** @param {any} tree */
const shapeOfTree = ({ program }) => JSON.stringify([program.directives, program.body], withoutLayout);

/** Undefined if the text does not parse. @param {string} codemod @param {string} path @param {string} text */
function shapeOf(codemod, path, text) {
  try {
    return shapeOfTree(parse(codemod, path, text));
  } catch {
    return undefined;
  }
}

/** @param {any} binding */
function describeBinding({ identifier, path }) {
  const init = path.node.init?.object ?? path.node.init;
  const required = init?.callee?.name === "require" ? init.arguments[0]?.value : undefined;
  const pattern = path.node.id?.properties?.find((/** @type {any} */ item) => item.value === identifier);
  const origin = path.node.imported ?? pattern?.key ?? path.node.init?.property ?? identifier;
  return { name: identifier.name, module: path.parent.source?.value ?? required ?? "", origin: origin.name ?? "" };
}

/** @param {any} traverse @param {any} tree @param {string} text */
function namesIn(traverse, tree, text) {
  const { visitor, names } = nameCollector(text);
  const bindings = new Set();
  /** @type {string[]} */
  const templates = [];
  /** @type {string[]} */
  let free = [];
  traverse(tree, {
    ...visitor,
    Scopable: (/** @type {any} */ path) => Object.values(path.scope.bindings).forEach((item) => bindings.add(item)),
    TemplateElement: (/** @type {any} */ path) => void templates.push(path.node.value.cooked ?? ""),
    Program: (/** @type {any} */ path) => void (free = Object.keys(path.scope.globals)),
  });
  return {
    ...names,
    bindings: [...bindings].filter(Boolean).map(describeBinding),
    free: free.filter((name) => !(name in globalThis)),
    templates,
  };
}

/** @param {string} codemod @param {string} path @param {string} text */
function outline(codemod, path, text) {
  const load = jscodeshiftRequire(codemod);
  try {
    const tree = parse(codemod, path, text);
    return {
      shape: shapeOfTree(tree),
      comments: tree.comments.map((/** @type {any} */ { value }) => commentText(value)),
      ...namesIn(createRequire(load.resolve("@babel/core"))("@babel/traverse").default, tree, text),
    };
  } catch (error) {
    return { error: /** @type {Error} */ (error).message };
  }
}

module.exports = { outline, shapeOf };
