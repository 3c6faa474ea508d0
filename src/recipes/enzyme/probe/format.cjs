// Formats with the project's own Prettier.
"use strict";

const { createRequire } = require("node:module");

/**
 * Skips a file whose original is not formatted, since Prettier would change lines that the migration did not touch.
 * @param {string} file @param {string} original @param {string} text @returns {Promise<string>}
 */
async function format(file, original, text) {
  const prettier = createRequire(file)("prettier");
  const options = { ...(await prettier.resolveConfig(file, { editorconfig: true })), filepath: file };
  return (await prettier.check(original, options)) ? prettier.format(text, options) : text;
}

module.exports = { format };
