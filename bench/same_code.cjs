// Compares pairs of files by their Babel syntax trees and comments, for codemod_pairs.py.
// Reads [[PATH, PATH], ...] as JSON, and writes "same", "reordered" or "different" for each pair.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const babel = require("@babel/parser");

const PLUGINS = { ".ts": ["typescript"], ".tsx": ["typescript", "jsx"] };
const LAYOUT = /^(start|end|loc|range|extra|trailingComma)$/;
const text = JSON.stringify;

function parse(file) {
  return babel.parse(fs.readFileSync(file, "utf8"), {
    sourceType: "module",
    attachComment: false,
    // A fixture may declare a name twice.
    errorRecovery: true,
    plugins: [...(PLUGINS[path.extname(file)] ?? ["flow", "jsx"]), "decorators-legacy", "exportDefaultFrom"],
  });
}

// A copy of the tree without its layout, with `change` applied to each node from the leaves up.
function rebuild(value, change) {
  if (Array.isArray(value)) return value.map((item) => rebuild(item, change));
  if (value === null || typeof value !== "object") return value;
  const keys = Object.keys(value).filter((key) => !LAYOUT.test(key));
  return change(Object.fromEntries(keys.sort().map((key) => [key, rebuild(value[key], change)])));
}

// The text that a child of a JSX element renders, or null if it is not text.
function rendered({ type, value, expression }) {
  if (type === "JSXText") {
    const lines = value.split(/[ \t]*[\r\n][ \t\r\n]*/);
    return lines.filter(Boolean).join(" ");
  }
  if (type !== "JSXExpressionContainer") return null;
  if (expression.type === "JSXEmptyExpression") return "";
  return expression.type === "StringLiteral" && expression.value === " " ? " " : null;
}

function joinText(children) {
  const joined = [];
  for (const child of children) {
    const words = rendered(child);
    if (words === null) joined.push(child);
    else if (typeof joined.at(-1) === "string") joined.push(joined.pop() + words);
    else if (words) joined.push(words);
  }
  return joined;
}

function plain(node) {
  if (node.type === "TSParenthesizedType") return node.typeAnnotation;
  if (node.children) node.children = joinText(node.children);
  if (Array.isArray(node.body)) node.body = node.body.filter(({ type }) => type !== "EmptyStatement");
  // A key is the same with or without quotes.
  if (node.key && !node.computed) node.key = String(node.key.name ?? node.key.value ?? text(node.key));
  return node;
}

// Nothing moves past a spread or a computed key, since that may change which value wins.
function sortBetweenSpreads(items) {
  const runs = [[]];
  for (const item of items) {
    if (item.argument || item.computed) runs.push([item], []);
    else runs.at(-1).push(item);
  }
  const name = (item) => text(item.key ?? item.name);
  return runs.flatMap((run) => run.sort((a, b) => name(a).localeCompare(name(b))));
}

function isRequire(node) {
  return node?.type === "MemberExpression" ? isRequire(node.object) : node?.callee?.name === "require";
}

// One entry for each name that a statement imports or requires, or null for any other statement.
function imported(node) {
  if (node.type === "ImportDeclaration") {
    const source = [node.source.value, node.attributes];
    if (node.specifiers.length === 0) return [source];
    return node.specifiers.map((specifier) => [
      source,
      [node.importKind, specifier.importKind].find((kind) => kind && kind !== "value") ?? "value",
      specifier.imported ?? specifier.type,
      specifier.local.name,
    ]);
  }
  if (node.type !== "VariableDeclaration" || !node.declarations.every(({ init }) => isRequire(init))) return null;
  return node.declarations.flatMap(({ id, init }) => (id.properties ?? [id]).map((name) => [node.kind, name, init]));
}

function unordered(node) {
  if (node.type === "JSXOpeningElement") node.attributes = sortBetweenSpreads(node.attributes);
  if (/^Object(Expression|Pattern)$/.test(node.type)) node.properties = sortBetweenSpreads(node.properties);
  if (node.type === "Program") {
    const imports = node.body.flatMap((statement) => imported(statement) ?? []);
    node.imports = imports.map((entry) => text(entry)).sort();
    node.body = node.body.filter((statement) => !imported(statement));
  }
  return node;
}

function forms(file) {
  const { program, comments } = parse(file);
  const words = comments.map(({ value }) => value.trim().replace(/\s+/g, " ")).sort();
  const tree = rebuild(program, plain);
  return { same: text([tree, words]), reordered: text([rebuild(tree, unordered), words]) };
}

function compare(files) {
  try {
    const [one, other] = files.map(forms);
    return ["same", "reordered"].find((form) => one[form] === other[form]) ?? "different";
  } catch (error) {
    if (error instanceof SyntaxError || error.code === "ENOENT") return "different";
    throw error;
  }
}

console.log(text(JSON.parse(fs.readFileSync(0, "utf8")).map(compare)));
