// Formats the written lines of a file with the project's Prettier.
"use strict";

const { existsSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { commonItems } = require("./alignment.cjs");
const { locate } = require("./packages.cjs");

/** @typedef {{start: number, end: number, lines: string[]}} Replacement Of a range of lines, without its end. */

// Each costs a run of Prettier on the whole file.
const MAX_TRIED_ALONE = 20;

/** A line without the characters that Prettier adds or removes. @param {string} line */
const contentOf = (line) => line.replace(/\{(" "|' ')\}|[\s'"\\;,()|.0+]/g, "").toLowerCase();

/** @param {string} line */
const indentOf = (line) => line.match(/^[ \t]*/)?.[0] ?? "";

/**
 * The smallest runs of lines that hold the same code in both texts.
 * @param {string[]} lines @param {string[]} formatted @returns {Generator<Replacement>}
 */
function* correspondingRuns(lines, formatted) {
  const isPunctuation = (/** @type {string | undefined} */ line) => Boolean(line?.trim() && !contentOf(line));
  for (let i = 0, j = 0; ; ) {
    while (lines[i]?.trim() === "") i++;
    while (formatted[j]?.trim() === "") j++;
    if (i === lines.length || j === formatted.length) return;
    const [start, first] = [i, j];
    let [old, fresh] = [contentOf(lines[i++]), contentOf(formatted[j++])];
    while (old.length !== fresh.length) {
      if (old.length < fresh.length ? i === lines.length : j === formatted.length) return;
      if (old.length < fresh.length) old += contentOf(lines[i++]);
      else fresh += contentOf(formatted[j++]);
    }
    while (isPunctuation(formatted[j]) && !isPunctuation(lines[i])) j++;
    while (isPunctuation(lines[i]) && !isPunctuation(formatted[j])) i++;
    if (old === fresh) yield { start, end: i, lines: formatted.slice(first, j) };
  }
}

/**
 * Prettier's versions of the written lines, at the depth that they have among the other lines.
 * @param {string} original @param {string[]} lines @param {string} formatted
 */
function replacementsFor(original, lines, formatted) {
  const partners = commonItems(original.split("\n"), lines);
  const runs = [...correspondingRuns(lines, formatted.split("\n"))];
  const isWritten = (/** @type {Replacement} */ { start, end }) =>
    lines.slice(start, end).every((line, offset) => partners[start + offset] === -1 || !line.trim());
  const keepsOwnDepth = runs.some((run) => !isWritten(run) && indentOf(lines[run.start]) !== indentOf(run.lines[0]));
  return runs.filter(isWritten).map((run) => {
    const [from, to] = [indentOf(run.lines[0]), indentOf(lines[run.start])];
    const moved = (/** @type {string} */ line) => (line && line.startsWith(from) ? to + line.slice(from.length) : line);
    return keepsOwnDepth ? { ...run, lines: run.lines.map(moved) } : run;
  });
}

/** @param {string[]} lines @param {Replacement[]} replacements In order. */
function replaced(lines, replacements) {
  const result = [...lines];
  for (const { start, end, lines } of [...replacements].reverse()) result.splice(start, end - start, ...lines);
  return result.join("\n");
}

/** @param {any} prettier @param {string} root @param {string} file */
async function isIgnored(prettier, root, file) {
  for (let folder = dirname(file); folder.startsWith(root); folder = dirname(folder)) {
    const ignorePath = join(folder, ".prettierignore");
    if (existsSync(ignorePath) && (await prettier.getFileInfo(file, { ignorePath })).ignored) return true;
    if (folder === dirname(folder)) break;
  }
  return false;
}

/** @param {{root: string, file: string, original: string, text: string}} request @returns {Promise<string>} */
async function formatWrittenLines({ root, file, original, text }) {
  const found = locate(file, "prettier");
  if (!found) return text;
  const prettier = require(found);
  if (await isIgnored(prettier, root, file)) return text;
  // The texts have LF, and get the file's own endings when they are saved.
  const options = { ...(await prettier.resolveConfig(file, { editorconfig: true })), filepath: file, endOfLine: "lf" };
  if (await prettier.check(original, options)) return prettier.format(text, options);
  if (!(await prettier.resolveConfig(file))) return text;

  const formatted = await prettier.format(text, options);
  const lines = text.split("\n");
  const wanted = replacementsFor(original, lines, formatted);
  // Some edits are right only together, such as those that add an opening and a closing parenthesis.
  const isSound = async (/** @type {Replacement[]} */ replacements) => {
    try {
      return (await prettier.format(replaced(lines, replacements), options)) === formatted;
    } catch {
      return false;
    }
  };
  if (await isSound(wanted)) return replaced(lines, wanted);
  /** @type {Replacement[]} */
  const sound = [];
  for (const one of wanted.slice(0, MAX_TRIED_ALONE)) if (await isSound([...sound, one])) sound.push(one);
  return replaced(lines, sound);
}

/** @param {Parameters<typeof formatWrittenLines>[0]} request */
async function format(request) {
  try {
    return { text: await formatWrittenLines(request) };
  } catch (error) {
    return { text: request.text, failure: /** @type {Error} */ (error).message.trim().split("\n")[0] };
  }
}

module.exports = { format };
