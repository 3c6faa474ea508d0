// Finds which node of a file's output stands for which node of its input.
"use strict";

const { subtree } = require("./tree.cjs");

/** @typedef {import("./tree.cjs").Node} Node */

const MAX_CELLS = 4_000_000;
const MAX_COMPARED_PAIRS = 40_000;

// How deep a node is looked for within the code that now wraps it, or that wrapped it.
const WRAPPING_DEPTH = 5;

/**
 * The pairs of indices, in order, with the greatest total weight. A weight of 0 forbids a pair.
 * @param {number} rows @param {number} columns @param {(row: number, column: number) => number} weight
 */
function heaviestPairs(rows, columns, weight) {
  const width = columns + 1;
  const best = new Float64Array((rows + 1) * width);
  for (let i = rows - 1; i >= 0; i--) {
    for (let j = columns - 1, at = i * width + j; j >= 0; j--, at--)
      best[at] = Math.max(best[at + 1], best[at + width], best[at + width + 1] + weight(i, j));
  }
  const pairs = [];
  for (let i = 0, j = 0; i < rows && j < columns; ) {
    const [at, own] = [i * width + j, weight(i, j)];
    if (own > 0 && best[at] === best[at + width + 1] + own) pairs.push([i++, j++]);
    else if (best[at] === best[at + width]) i++;
    else j++;
  }
  return pairs;
}

/**
 * For each item of `after`, the index of the equal item of `before` in a common subsequence, or -1.
 * @template Item @param {Item[]} before @param {Item[]} after @returns {number[]}
 */
function commonItems(before, after) {
  const partners = after.map(() => -1);
  /** @param {number} i @param {number} iEnd @param {number} j @param {number} jEnd */
  const match = (i, iEnd, j, jEnd) => {
    while (i < iEnd && j < jEnd && before[i] === after[j]) partners[j++] = i++;
    while (i < iEnd && j < jEnd && before[iEnd - 1] === after[jEnd - 1]) partners[--jEnd] = --iEnd;
    if ((iEnd - i) * (jEnd - j) <= MAX_CELLS) {
      const pairs = heaviestPairs(iEnd - i, jEnd - j, (row, column) => Number(before[i + row] === after[j + column]));
      for (const [row, column] of pairs) partners[j + column] = i + row;
      return;
    }
    // Too long for a table, so it is divided at an item that occurs once, or else in the middle.
    const [old, middle] = [before.slice(i, iEnd), (j + jEnd) >> 1];
    const isUnique = (/** @type {Item} */ item) => old.includes(item) && old.indexOf(item) === old.lastIndexOf(item);
    const offset = after.slice(middle, jEnd).findIndex(isUnique);
    const [row, column] =
      offset > 0 || (offset === 0 && middle > j)
        ? [i + old.indexOf(after[middle + offset]), middle + offset]
        : [(i + iEnd) >> 1, middle];
    match(i, row, j, column);
    match(row, iEnd, column, jEnd);
  };
  match(0, before.length, 0, after.length);
  return partners;
}

/** @type {WeakMap<Node, number[]>} */
const leaves = new WeakMap();

/** The ids of a node's names and literals, sorted. @param {Node} node */
function leavesOf(node) {
  if (!leaves.has(node)) {
    const ids = subtree(node).flatMap((part) => (part.children.length === 0 ? [part.code_id] : []));
    leaves.set(
      node,
      ids.sort((a, b) => a - b),
    );
  }
  return /** @type {number[]} */ (leaves.get(node));
}

/** The share of leaves that two nodes have in common, from 0 to 1. @param {Node} a @param {Node} b */
function similarity(a, b) {
  const [first, second] = [leavesOf(a), leavesOf(b)];
  let shared = 0;
  for (let i = 0, j = 0; i < first.length && j < second.length; ) {
    const order = first[i] - second[j];
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return (2 * shared) / (first.length + second.length);
}

/**
 * The node of the same type within `roots` that is most like `node`, if its similarity is above `least`.
 * @param {Node} node @param {Node[]} roots @param {number} least
 */
function mostSimilar(node, roots, least) {
  let best;
  for (const other of roots.flatMap((root) => subtree(root, WRAPPING_DEPTH))) {
    const score = other.type === node.type ? similarity(node, other) : 0;
    if (score > least) [best, least] = [other, score];
  }
  return best;
}

/**
 * Whether `after` is `before` with edits, rather than another node, a wrapper around it or a part of it.
 * @param {Node} before @param {Node} after
 */
function isEditOf(before, after) {
  if (before.type !== after.type) return false;
  const parts = new Set(before.children.map((child) => child.code_id));
  if (after.children.some((child) => child.children.length > 0 && parts.has(child.code_id))) return true;
  const least = Math.max(similarity(before, after), 0.5);
  return !mostSimilar(before, after.children, least) && !mostSimilar(after, before.children, least);
}

/**
 * For each child of `after`, the index of the child of `before` whose place it takes, or -1.
 * @param {Node} before @param {Node} after
 */
function alignChildren({ children: old }, { children: fresh }) {
  const keysOf = (/** @type {Node[]} */ nodes) => nodes.map((node) => node.field + node.code_id);
  const partners = commonItems(keysOf(old), keysOf(fresh));
  for (let j = 0, i = 0; j < fresh.length; i = partners[j++] + 1) {
    const first = j;
    while (partners[j] === -1) j++;
    const [rows, columns] = [(partners[j] ?? old.length) - i, j - first];
    const weight = (/** @type {number} */ row, /** @type {number} */ column) => {
      const [a, b] = [old[i + row], fresh[first + column]];
      if (a.field !== b.field) return 0;
      return 0.01 + (a.type === b.type ? 0.1 : 0) + (rows * columns > MAX_COMPARED_PAIRS ? 0 : similarity(a, b));
    };
    const pairs = rows * columns > MAX_CELLS ? [] : heaviestPairs(rows, columns, weight);
    for (const [row, column] of pairs) partners[first + column] = i + row;
  }
  return partners;
}

module.exports = { alignChildren, commonItems, isEditOf, mostSimilar };
