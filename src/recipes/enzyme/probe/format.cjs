// Formats with the project's own Prettier.
"use strict";

const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { foldersAbove, manifestIn, packageFor } = require("./project_files.cjs");
const { WrittenLines, hunksBetween } = require("./written_lines.cjs");

/** @typedef {import("./project_tools.cjs").Request} Request */

/**
 * `text` with those of Prettier's edits that lie within written lines.
 * @param {Request} request @param {string} formatted
 */
function withWrittenLinesFormatted({ original, text }, formatted) {
  const written = new WrittenLines(original, text);
  const lines = text.split("\n");
  const formattedLines = formatted.split("\n");
  for (const { before, after } of hunksBetween(lines, formattedLines).reverse()) {
    const old = lines.slice(...before);
    if (old.length > 0 && old.every((_, offset) => written.has(before[0] + offset)))
      lines.splice(before[0], old.length, ...formattedLines.slice(...after));
  }
  return lines.join("\n");
}

/** @param {Request} request @returns {Promise<string>} */
async function format(request) {
  const { file, root, original, text } = request;
  const prettier = packageFor(file, "prettier");
  if (!prettier) return text;
  const folders = foldersAbove(file, root);
  const ignorePath = folders.map((folder) => join(folder, ".prettierignore")).find((path) => existsSync(path));
  if (ignorePath && (await prettier.getFileInfo(file, { ignorePath })).ignored) return text;
  const options = { ...(await prettier.resolveConfig(file, { editorconfig: true })), filepath: file };
  if (original && (await prettier.check(original, options))) return prettier.format(text, options);

  // Prettier may be installed only as another package's dependency.
  const isListed = folders.map(manifestIn).some((own) => own.devDependencies?.prettier ?? own.dependencies?.prettier);
  if (!isListed && !(await prettier.resolveConfig(file))) return text;
  const formatted = await prettier.format(text, options);
  if (!original) return formatted;
  const partly = withWrittenLinesFormatted(request, formatted);
  // Some edits are right only together, such as an opening parenthesis and the closing parenthesis.
  try {
    return (await prettier.format(partly, options)) === formatted ? partly : text;
  } catch {
    return text;
  }
}

module.exports = { format };
