// Directives and a file's header count only where they come first, and a codemod that adds a first statement rarely
// thinks of them.
"use strict";

const { commentText } = require("./parse.cjs");
const { COMMENT, gapsOf, subtree } = require("./tree.cjs");

/** @typedef {import("./tree.cjs").Node} Node */

const ABOUT_THE_FILE =
  /@(flow|jsx\w*|ts-(no)?check|\w+-environment)\b|eslint-(disable|env)\s|<reference|licen[cs]e|copyright/i;

/** @param {Node} node */
const textOf = ({ source, start, end }) => source.slice(start, end);

/** The words of a directive, or of a statement that is only a string. @param {Node} node */
function directiveIn({ type, children: [child] }) {
  const isString = type === "Directive" || (type === "ExpressionStatement" && child.type === "StringLiteral");
  return isString ? textOf(child).slice(1, -1) : undefined;
}

/**
 * The output with its first displaced directive back in place. Undefined if it has none.
 * @param {Node} input @param {Node} output
 */
function withDirectiveFirst(input, output) {
  const ofType = (/** @type {string} */ type) => subtree(input).filter((node) => node.type === type);
  const directives = new Set(ofType("Directive").map(directiveIn));
  for (const statement of ofType("ExpressionStatement")) directives.delete(directiveIn(statement));
  if (directives.size === 0) return undefined;
  for (const { type, children, source } of subtree(output)) {
    const statements = children.filter((child) => child.type === "ExpressionStatement");
    const displaced = statements.find((child) => directives.has(directiveIn(child)));
    if (!displaced || !/^(Program|BlockStatement)$/.test(type)) continue;
    const first = /** @type {Node} */ (children.find((child) => !child.type.endsWith("Directive")));
    const previous = children[children.indexOf(displaced) - 1];
    const directive = `${textOf(displaced.children[0])};\n`;
    if (displaced === first) return source.slice(0, first.start) + directive + source.slice(first.end);
    const [comments, passed] = [source.slice(previous.end, displaced.start), source.slice(first.start, previous.end)];
    return source.slice(0, first.start) + comments.trimStart() + directive + passed + source.slice(displaced.end);
  }
  return undefined;
}

/** The comments before the first statement, and the text between them. @param {Node} program */
const leadOf = (program) => gapsOf(program)[program.children[0]?.type === "InterpreterDirective" ? 1 : 0];

/**
 * The output with the input's header back at its top. Undefined if it is there, or gone.
 * @param {Node} input @param {Node} output
 */
function withHeaderFirst(input, output) {
  const lead = leadOf(input);
  const comments = [...lead.matchAll(COMMENT)];
  const count = comments.map(
    ({ 0: text, index }) => ABOUT_THE_FILE.test(text) || /^[ \t\r]*\n[ \t\r]*\n/.test(lead.slice(index + text.length)),
  );
  const header = comments.slice(0, count.lastIndexOf(true) + 1).map(([text]) => commentText(text));
  if (header.length === 0 || leadOf(output).trim()) return undefined;
  const { source, children } = output;
  const top = /** @type {Node} */ (children.find((child) => child.type !== "InterpreterDirective"))?.start;
  for (const [index, gap] of gapsOf(output).entries()) {
    const found = [...gap.matchAll(COMMENT)].slice(0, header.length);
    if (index === 0 || !header.every((text, at) => text === commentText(found[at]?.[0] ?? ""))) continue;
    const [from, last] = [children[index - 1].end, found[header.length - 1]];
    const [start, end] = [from + found[0].index, from + last.index + last[0].length];
    const space = source.slice(end).match(/^\s*/)?.[0] ?? "";
    const moved = source.slice(start, end) + (space || "\n");
    return source.slice(0, top) + moved + source.slice(top, start) + source.slice(end + space.length);
  }
  return undefined;
}

/** @param {Node} input @param {Node} output @param {(text: string) => Node} build */
function withPrologueFirst(input, output, build) {
  const limit = subtree(input).filter((node) => node.type === "Directive").length;
  for (let moved = 0, text; moved < limit && (text = withDirectiveFirst(input, output)); moved++) output = build(text);
  const text = withHeaderFirst(input, output);
  return text ? build(text) : output;
}

module.exports = { withPrologueFirst };
