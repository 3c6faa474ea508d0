// Finds the lines of the original files behind the ranges that V8 counts. In doubt, a line has run.
"use strict";

// Taken now, since tests may replace them with mocks.
const { closeSync, fstatSync, openSync, readSync } = require("node:fs");
const { dirname, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { parseSourceMap, segmentsOf, sourceMapUrl } = require("./source_map.cjs");

/**
 * @typedef {import("node:inspector").Profiler.FunctionCoverage} FunctionCoverage
 * @typedef {{start: number, end: number, file: string, first: number, last: number}} Span
 *   Offsets in a script, and the lines of the file that they come from.
 */

/** Not readFileSync, which calls functions that a test may have mocked. @param {string} path */
function readText(path) {
  let descriptor;
  try {
    descriptor = openSync(path, "r");
    const bytes = Buffer.alloc(fstatSync(descriptor).size);
    return bytes.toString("utf8", 0, readSync(descriptor, bytes));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** @param {string} address A path or a file URL. */
const pathOf = (address) => (address.startsWith("file:///") ? fileURLToPath(address) : address);

/** @param {string} text @param {number} offset Where the text starts in its script. */
function linesOf(text, offset = 0) {
  return text.split("\n").map((line) => {
    const start = offset;
    offset += line.length + 1;
    return { start, indent: line.length - line.trimStart().length, end: start + line.trimEnd().length };
  });
}

/** @param {string} file @param {string} code @param {string | undefined} mapFile */
function findSourceMap(file, code, mapFile) {
  const url = sourceMapUrl(code);
  const inline = url?.match(/^data:[^,]*;base64,(.*)/)?.[1];
  if (inline) return { map: parseSourceMap(Buffer.from(inline, "base64").toString()), folder: dirname(file) };
  if (mapFile) return { map: parseSourceMap(readText(mapFile)), folder: dirname(file) };
  const linked = url && resolve(dirname(file), url);
  return linked ? { map: parseSourceMap(readText(linked)), folder: dirname(linked) } : { folder: dirname(file) };
}

/** A line with no segment, as in a template literal, goes with the line above. @param {Span[]} spans Of one file. */
function coverUnmappedLines(spans, /** @type {number} */ lineCount) {
  const mapped = [...new Set(spans.map(({ first }) => first))].sort((left, right) => left - right);
  const lastLines = new Map(mapped.map((line, index) => [line, (mapped[index + 1] ?? lineCount + 1) - 1]));
  for (const span of spans) span.last = Math.max(span.first, lastLines.get(span.first) ?? 0);
  return spans;
}

/** @param {string} file @param {string} code @param {string | undefined} mapFile @returns {Span[]} */
function mappedSpans(file, code, mapFile) {
  const { map, folder } = findSourceMap(file, code, mapFile);
  if (!map) return [];
  const files = map.sources.map((source) => resolve(folder, pathOf(map.sourceRoot ?? ""), pathOf(source ?? "")));
  if (files.length === 1 && readText(files[0]) === undefined) files[0] = file;
  const lines = linesOf(code);
  /** @type {Span[][]} */
  const bySource = files.map(() => []);
  segmentsOf(map).forEach((segments, number) => {
    const { start, end } = lines[number] ?? { start: 0, end: code.length };
    segments.forEach(({ column, source, line }, index) => {
      const next = segments[index + 1];
      const from = start + column;
      // A runner's wrapper shifts the columns of the first line.
      const [first, last] = number === 0 ? [start, end] : [from, Math.max(from + 1, next ? start + next.column : end)];
      bySource[source]?.push({ start: first, end: last, file: files[source], first: line, last: line });
    });
  });
  return bySource.flatMap((spans, source) => {
    const text = readText(files[source]);
    return text === undefined ? [] : coverUnmappedLines(spans, linesOf(text.trimEnd()).length);
  });
}

/** For a script that holds its file's text unchanged. @param {string} file @param {string} text @param {string} code */
function verbatimSpans(file, text, code) {
  const body = text.replace(/^\ufeff/, "").replace(/^#!.*/, "");
  const offset = code.indexOf(body);
  if (offset < 0) return [];
  return linesOf(body, offset)
    .map(({ start, indent, end }, index) => ({ start: start + indent, end, file, first: index + 1, last: index + 1 }))
    .filter(({ start, end }) => start < end);
}

/** @param {FunctionCoverage[]} functions @param {number} length @returns {Uint8Array} 1 at each offset that ran. */
function offsetsRun(functions, length) {
  // The range of a class's field initialisers takes in whatever lies between the fields.
  const ranges = functions.flatMap(({ functionName, ranges }) =>
    /^<.*initializer>$/.test(functionName) && ranges[0].count === 0 ? ranges.slice(1) : ranges,
  );
  ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset || a.count - b.count);
  const ran = new Uint8Array(length);
  for (const { startOffset, endOffset, count } of ranges) ran.fill(count > 0 ? 1 : 0, startOffset, endOffset);
  return ran;
}

class ScriptLines {
  /** In the order of their starts. @type {Span[]} */
  #spans = [];
  #length;

  /** @param {string} file @param {string} code As V8 compiled it. @param {string} [mapFile] */
  constructor(file, code, mapFile) {
    this.#length = code.length;
    const text = readText(file);
    if (text === undefined) return;
    this.#spans = verbatimSpans(file, text, code).concat(mappedSpans(file, code, mapFile));
    if (!this.#spans.some((span) => span.file === file)) {
      this.#spans.push({ start: 0, end: code.length, file, first: 1, last: linesOf(text.trimEnd()).length });
    }
    this.#spans.sort((left, right) => left.start - right.start);
  }

  /** @param {FunctionCoverage[]} functions @returns {Span[]} */
  spansRun(functions) {
    const ran = offsetsRun(functions, this.#length);
    let next = ran.indexOf(1);
    return this.#spans.filter(({ start, end }) => {
      if (next >= 0 && next < start) next = ran.indexOf(1, start);
      return next >= 0 && next < end;
    });
  }
}

module.exports = { ScriptLines, pathOf };
