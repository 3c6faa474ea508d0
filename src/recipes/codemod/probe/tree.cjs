// A file's syntax tree in the form that splicing needs: children in the order of the text, and an id for each subtree
// that is the same wherever the code and its comments are the same.
"use strict";

const { commentText, jsxText } = require("./parse.cjs");

/**
 * @typedef {object} Node
 * @property {string} type
 * @property {string} field The parent's field that holds it.
 * @property {boolean} is_listed Whether that field is a list.
 * @property {boolean} is_atom Whether its text is a value, in which nothing is layout or a comment.
 * @property {string} label Its type and its fields that are not nodes.
 * @property {number} start
 * @property {number} end
 * @property {number} outer_start With the parentheses around it.
 * @property {number} outer_end
 * @property {Node[]} children
 * @property {number} id
 * @property {number} code_id The same without comments.
 * @property {string} source The file's text.
 */

const IGNORED = /^(type|start|end|loc|range|extra|errors|sourceType|tail|comments)$/;
const PARENTHESES = /^(ParenthesizedExpression|TSParenthesizedType)$/;
const ATOM = /^(JSXText|TemplateElement|InterpreterDirective|(String|RegExp|Directive)Literal(TypeAnnotation)?)$/;
const COMMENT = /\/\/[^\r\n]*|\/\*[^]*?\*\//g;

/** The comments in text that holds no strings. @param {string} gap */
const commentsIn = (gap) => (gap.match(COMMENT) ?? []).map(commentText);

/** @param {string} gap */
const withoutComments = (gap) => gap.replace(COMMENT, "");

/** @param {string} text */
const unindented = (text) => text.replace(/[ \t\r]*\n[ \t]*/g, "\n");

/** The text before each child, and after the last. @param {Node} node */
function gapsOf({ source, start, end, children }) {
  const starts = [start, ...children.map((child) => child.outer_end)];
  return starts.map((from, index) => source.slice(from, children[index]?.outer_start ?? end));
}

/** The text on both sides of a node, out to its parentheses. @param {Node} node */
const parenthesesOf = ({ source, start, end, outer_start, outer_end }) => [
  source.slice(outer_start, start),
  source.slice(end, outer_end),
];

/** @param {Node} node @param {number} [depth] @returns {Node[]} */
function subtree(node, depth = Infinity, found = /** @type {Node[]} */ ([])) {
  found.push(node);
  if (depth > 0) for (const child of node.children) subtree(child, depth - 1, found);
  return found;
}

/** Ids are comparable among the trees of one builder. */
class TreeBuilder {
  /** @type {Map<string, number>} */
  #ids = new Map();
  #parse;
  #writtenTemplates;

  /**
   * @param {(text: string, options: object) => any} parse
   * @param {string[]} writtenTemplates Their indentation counts. In any other string the printer has changed it.
   */
  constructor(parse, writtenTemplates) {
    this.#parse = parse;
    this.#writtenTemplates = new Set(writtenTemplates.map(unindented));
  }

  /** @param {string} source */
  build(source) {
    const { program } = this.#parse(source, { createParenthesizedExpressions: true });
    return this.#node({ ...program, start: 0, end: source.length }, "", false, source);
  }

  /** @param {string} key */
  #idOf(key) {
    if (!this.#ids.has(key)) this.#ids.set(key, this.#ids.size);
    return /** @type {number} */ (this.#ids.get(key));
  }

  /** @param {any} raw @param {string} text */
  #valueOf(raw, text) {
    if (raw.type === "JSXText") return jsxText(raw.value);
    if (raw.type === "TemplateElement")
      return this.#writtenTemplates.has(unindented(text)) ? `\`${raw.value.raw}` : unindented(text);
    if (raw.type === "RegExpLiteral") return text;
    return text.includes("\n") ? unindented(text) : raw.value;
  }

  /** @param {any} outer @param {string} field @param {boolean} isListed @param {string} source @returns {Node} */
  #node(outer, field, isListed, source) {
    let raw = outer;
    while (PARENTHESES.test(raw.type)) raw = raw.expression ?? raw.typeAnnotation;
    const [start, end] = rangeOf(raw, source);
    const isAtom = ATOM.test(raw.type);
    const values = isAtom ? [this.#valueOf(raw, source.slice(start, end))] : [];
    /** @type {Node[]} */
    const all = [];
    for (const [key, value] of isAtom ? [] : Object.entries(raw)) {
      if (IGNORED.test(key) || value === null || value === undefined || value === false) continue;
      if (!Array.isArray(value)) {
        if (value.type) all.push(this.#node(value, key, false, source));
        else values.push(`${key}=${value}`);
        continue;
      }
      for (const [index, item] of value.entries()) {
        if (!item) values.push(`hole=${index}`);
        else if (!isLayout(item)) all.push(this.#node(item, key === "directives" ? "body" : key, true, source));
      }
    }
    // A shorthand has two children on the same text, of which the larger stands for both.
    all.sort((a, b) => a.outer_start - b.outer_start || b.outer_end - a.outer_end);
    const children = all.filter((child, index) => index === 0 || child.outer_start >= all[index - 1].outer_end);
    const label = `${raw.type} ${JSON.stringify(values.sort())}`;
    const [outer_start, outer_end] = raw === outer ? [start, end] : [outer.start, outer.end];
    const place = { source, start, end, outer_start, outer_end, field, is_listed: isListed };
    const node = { ...place, type: raw.type, is_atom: isAtom, label, children, id: 0, code_id: 0 };
    const comments = isAtom ? [] : [...gapsOf(node), ...children.flatMap(parenthesesOf)].flatMap(commentsIn);
    node.code_id = this.#idOf(label + children.map((child) => child.field + child.code_id));
    node.id = this.#idOf(`${node.code_id} ${children.map((child) => child.id)} ${comments.join("\n")}`);
    return node;
  }
}

/** @param {any} raw */
const isLayout = (raw) => raw.type === "EmptyStatement" || (raw.type === "JSXText" && jsxText(raw.value) === "");

/**
 * Without the line breaks around JSX text and the separator after a member of a type, which belong to the list.
 * @param {any} raw @param {string} source
 */
function rangeOf({ type, start, end }, source) {
  if (/^TS\w+Signature/.test(type) && ";,".includes(source[end - 1])) return [start, end - 1];
  if (type !== "JSXText") return [start, end];
  const text = source.slice(start, end);
  const lengthOf = (/** @type {RegExp} */ edge) => text.match(edge)?.[0].length ?? 0;
  return [start + lengthOf(/^[ \t\r\n]*\n[ \t]*/), end - lengthOf(/[ \t\r]*\n[ \t\r\n]*$/)];
}

module.exports = { COMMENT, TreeBuilder, commentsIn, gapsOf, parenthesesOf, subtree, withoutComments };
