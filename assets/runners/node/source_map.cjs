// Reads source maps. Node's own class can look up a position, but cannot list the segments.
"use strict";

/**
 * @typedef {{sources: string[], sourceRoot?: string, mappings: string}} SourceMap
 * @typedef {{column: number, source: number, line: number}} Segment The column is generated, and the line original.
 */

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MORE_DIGITS = 32;

/** @param {string} text Numbers in base 64 VLQ. */
function decodeNumbers(text) {
  const numbers = [];
  let value = 0;
  let shift = 0;
  for (const letter of text) {
    const digit = BASE64.indexOf(letter);
    value += digit % MORE_DIGITS << shift;
    shift += 5;
    if (digit >= MORE_DIGITS) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    value = shift = 0;
  }
  return numbers;
}

/** For each generated line. Original lines count from 1. @param {SourceMap} map @returns {Segment[][]} */
function segmentsOf({ mappings }) {
  let source = 0;
  let line = 1;
  return mappings.split(";").map((generatedLine) => {
    let column = 0;
    return generatedLine.split(",").flatMap((segment) => {
      const steps = decodeNumbers(segment);
      column += steps[0] ?? 0;
      return steps.length < 4 ? [] : { column, source: (source += steps[1]), line: (line += steps[2]) };
    });
  });
}

/** @param {string | undefined} text @returns {SourceMap | undefined} */
function parseSourceMap(text) {
  try {
    const map = JSON.parse(text ?? "");
    return typeof map.mappings === "string" && Array.isArray(map.sources) ? map : undefined;
  } catch {
    return undefined;
  }
}

/** The address in a script's last `sourceMappingURL` comment. @param {string} code */
const sourceMapUrl = (code) => [...code.matchAll(/\/\/[#@] sourceMappingURL=(\S+)\s*$/gm)].at(-1)?.[1];

module.exports = { parseSourceMap, segmentsOf, sourceMapUrl };
