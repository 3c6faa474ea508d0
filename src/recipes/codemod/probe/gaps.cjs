// Chooses the text between the children of an edited node: its punctuation, white space and comments.
"use strict";

const { COMMENT, commentsIn, gapsOf, withoutComments } = require("./tree.cjs");

/** @typedef {import("./tree.cjs").Node} Node */

/** What a gap says, without its layout. @param {string} gap */
const wordsOf = (gap) => withoutComments(gap).replace(/[\s;,]/g, "");

/** @param {string} gap */
const separatorIn = (gap) => withoutComments(gap).match(/[,;]/)?.[0] ?? "";

/** @param {string[]} a @param {string[]} b */
const areEqual = (a, b) => a.length === b.length && a.every((item, index) => item === b[index]);

/** @param {Node | undefined} a @param {Node | undefined} b */
const inOneList = (a, b) => Boolean(a?.is_listed && a.field === b?.field);

/** @param {Node} node */
const isMultiline = ({ source, start, end }) => source.slice(start, end).includes("\n");

/** @param {string} gap */
const hasBlankLine = (gap) => /\n[ \t\r]*\n/.test(gap);

/** What ends the line of the child before a gap, and the rest of the gap. @param {string} gap */
function splitAtLineEnd(gap) {
  const at = gap.replace(COMMENT, (comment) => " ".repeat(comment.length)).search(/\r?\n/);
  return at < 0 ? [gap, ""] : [gap.slice(0, at), gap.slice(at)];
}

/** @param {string} lineEnd @param {string} separator */
const withSeparator = (lineEnd, separator) => separator + lineEnd.replace(/^\s*[,;]/, "");

/**
 * The gap that is left when the children between two gaps go.
 * @param {string} first @param {string} last @param {boolean} startsList @param {boolean} endsList
 */
function afterRemoval(first, last, startsList, endsList) {
  const [[lineEnd, firstRest], [, rest]] = [splitAtLineEnd(first), splitAtLineEnd(last)];
  if (!rest || !firstRest) return endsList ? last : first;
  if (endsList) return withSeparator(lineEnd, separatorIn(last)) + rest;
  const blankLines = (/** @type {string} */ text) => text.match(/^\s*\n/)?.[0] ?? "";
  const keepsFirst = startsList || blankLines(firstRest).length > blankLines(rest).length;
  return lineEnd + (keepsFirst ? blankLines(firstRest) + rest.slice(blankLines(rest).length) : rest);
}

/**
 * The gaps around children that are added to a list, in the list's own style. Undefined if it shows none that fits.
 * @param {Node} before @param {string} gap Where they go. @param {string[]} printed Their gaps in the output.
 * @param {(Node | undefined)[]} row The new children, between their neighbours.
 */
function aroundInsertion(before, gap, printed, row) {
  const added = /** @type {Node[]} */ (row.slice(1, -1));
  const [follows, precedes] = [inOneList(added[0], row[0]), inOneList(added[0], row.at(-1))];
  if (!(follows || precedes) || !added.every((node) => inOneList(node, added[0]))) return undefined;
  const gaps = gapsOf(before);
  const members = before.children.flatMap((child, index) => (inOneList(child, added[0]) ? [index] : []));
  const inner = members.length > 1 ? gaps[members[members.length - 1]] : undefined;
  const sample =
    (added[0].field === "body" ? members.map((at) => gaps[at]).find((text) => text.includes("\n")) : inner) ??
    gaps[members[0]];
  const isTopLevel = before.type === "Program";
  const lineBreak =
    sample.match(/\r?\n[ \t]*(?=[^\n]*$)/)?.[0] ??
    (isTopLevel ? (before.source.match(/\r?\n/)?.[0] ?? "\n") : undefined);
  if (!lineBreak && added[0].field === "body" && added.some(isMultiline)) return undefined;

  const between = (/** @type {number} */ index) => {
    const [left, right] = /** @type {Node[]} */ (row.slice(index, index + 2));
    const isStatement = /Statement|Declaration|Directive/.test(left.type);
    const separator = isStatement ? "" : separatorIn(inner ?? printed[index]) || separatorIn(printed[index]);
    // As between the members of a union.
    if (inner && wordsOf(inner)) return withoutComments(inner);
    if (!lineBreak) return separator + (left.field === "children" ? "" : " ");
    const standsApart = left.field === "body" && (left.type !== right.type || isMultiline(left) || isMultiline(right));
    return separator + (standsApart && hasBlankLine(printed[index]) ? lineBreak.replace(/[ \t]+/, "") : "") + lineBreak;
  };
  const result = printed.map((_, index) => ((follows ? index < added.length : index > 0) ? between(index) : gap));
  const [lineEnd, rest] = splitAtLineEnd(gap);
  if (follows && lineBreak && rest) {
    // A comment at the end of a line stays on that line.
    const separator = separatorIn(result[0]);
    result[0] = withSeparator(lineEnd, separator) + result[0].slice(separator.length);
    result[added.length] = (precedes ? separator : separatorIn(lineEnd)) + rest;
  } else if (!follows && lineBreak && !isTopLevel && commentsIn(rest).length > 0) {
    // A comment above the first child stays above that child.
    result[0] = lineEnd + lineBreak;
    result[added.length] += rest.trimStart();
  }
  return result;
}

/**
 * For each gap of `after`, a gap made from those of `before`, if there is one.
 * @param {Node} before @param {Node} after @param {number[]} partners
 */
function gapsFromInput(before, after, partners) {
  const [old, printed] = [gapsOf(before), gapsOf(after)];
  /** @type {(string | undefined)[]} */
  const gaps = [];
  for (let i = 0, j = 0; j <= partners.length; i = partners[j++] + 1) {
    const first = j;
    while (partners[j] === -1) j++;
    const next = partners[j] ?? before.children.length;
    const [left, right] = [after.children[first - 1], after.children[j]];
    const removed = before.children.slice(i, next);
    if (j > first) {
      const row = [left, ...after.children.slice(first, j), right];
      const own = printed.slice(first, j + 1);
      gaps.push(...((removed.length === 0 && aroundInsertion(before, old[i], own, row)) || own.map(() => undefined)));
    } else if (removed.length === 0) {
      gaps.push(old[i]);
    } else if (i === 0 && before.type === "Program") {
      gaps.push(old[0] + splitAtLineEnd(old[next])[1].trimStart());
    } else {
      const [follows, precedes] = [left, right].map((other) => removed.every((node) => inOneList(node, other)));
      const fitting = [old[i], old[next]].find((gap) => wordsOf(gap) === wordsOf(printed[j]));
      const isPlain = separatorIn(fitting ?? "") === separatorIn(printed[j]);
      gaps.push(
        follows || precedes ? afterRemoval(old[i], old[next], !follows, !precedes) : isPlain ? fitting : undefined,
      );
    }
  }
  return gaps;
}

/**
 * For each gap of `after`, the text from the input that takes its place, or undefined where the output's text stays.
 * @param {Node} before @param {Node} after @param {number[]} partners From alignChildren().
 * @param {boolean} followsInputComments If false, comments go where the output has them.
 */
function chooseGaps(before, after, partners, followsInputComments) {
  const printed = gapsOf(after);
  // With the same parts, any difference in punctuation is the printer's choice, as in `x =>` and `(x) =>`.
  const hasSameParts =
    before.label === after.label &&
    before.children.length === partners.length &&
    partners.every((partner, index) => before.children[partner]?.type === after.children[index].type);
  const hasSameWords = (/** @type {string} */ gap, /** @type {number} */ index) =>
    wordsOf(gap) === wordsOf(printed[index]) || (index === 0 && /(Union|Intersection)Type/.test(after.type));
  const gaps = gapsFromInput(before, after, partners).map((gap, index) =>
    gap !== undefined && (hasSameParts || hasSameWords(gap, index)) ? gap : undefined,
  );
  if (followsInputComments) return gaps;
  const withSameComments = (/** @type {string[]} */ ignored) => {
    const othersIn = (/** @type {string} */ gap) => commentsIn(gap).filter((comment) => !ignored.includes(comment));
    return gaps.map((gap, index) => (areEqual(othersIn(gap ?? ""), othersIn(printed[index])) ? gap : undefined));
  };
  // The printer moves a comment from the end of a line to a line of its own.
  const atLineEnds = gaps
    .slice(after.type === "Program" ? 1 : 0)
    .flatMap((gap) => commentsIn(splitAtLineEnd(gap ?? "")[0]));
  const lenient = withSameComments(atLineEnds);
  const kept = lenient.flatMap((gap, index) => commentsIn(gap ?? printed[index]));
  return areEqual(kept.sort(), printed.flatMap(commentsIn).sort()) ? lenient : withSameComments([]);
}

module.exports = { areEqual, chooseGaps };
