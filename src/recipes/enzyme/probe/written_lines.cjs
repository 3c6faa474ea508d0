// Tells the lines that a migration wrote from the lines that it kept.
"use strict";

/** @typedef {{before: [number, number], after: [number, number]}} Hunk Ranges of lines, without their ends. */

/** The places where two lists of lines differ. @param {string[]} before @param {string[]} after @returns {Hunk[]} */
function hunksBetween(before, after) {
  const width = after.length + 1;
  // The length of the longest common subsequence of each pair of suffixes.
  const common = new Uint16Array((before.length + 1) * width);
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1, at = i * width + j; j >= 0; j--, at--)
      common[at] = before[i] === after[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
  }
  /** @type {Hunk[]} */
  const hunks = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; i++, j++) {
    const [firstBefore, firstAfter] = [i, j];
    while (before[i] !== after[j]) {
      const at = i * width + j;
      if (j === after.length || (i < before.length && common[at + width] >= common[at + 1])) i++;
      else j++;
    }
    if (i > firstBefore || j > firstAfter) hunks.push({ before: [firstBefore, i], after: [firstAfter, j] });
  }
  return hunks;
}

class WrittenLines {
  #lines;
  #hunks;
  #kept;

  /** @param {string} original Empty for a new file. @param {string} text */
  constructor(original, text) {
    this.#lines = text.split("\n");
    this.#hunks = hunksBetween(original ? original.split("\n") : [], this.#lines);
    this.#kept = this.#lines.filter((line, index) => line.trim() && !this.has(index));
  }

  /** @param {number} index From 0. */
  has(index) {
    return this.#hunks.some(({ after: [first, end] }) => first <= index && index < end);
  }

  /**
   * Whether a range of the text meets or borders on a place where lines were written or removed.
   * @param {number[]} range
   */
  meets(range) {
    const text = this.#lines.join("\n");
    const [first, last] = range.map((offset) => text.slice(0, offset).split("\n").length - 1);
    return this.#hunks.some(({ after }) => after[0] - 1 <= last && first <= after[1]);
  }

  /** Whether `other` has every kept line that is not blank, in the same order. @param {string} other */
  keepsTheRestIn(other) {
    let found = 0;
    for (const line of other.split("\n")) if (line === this.#kept[found]) found++;
    return found === this.#kept.length;
  }
}

module.exports = { WrittenLines, hunksBetween };
