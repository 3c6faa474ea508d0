// Resolves the project's packages from the codemod's location.
"use strict";

const { createRequire } = require("node:module");

/** @param {string} file @param {string} name @returns {string | undefined} */
function locate(file, name) {
  try {
    return createRequire(file).resolve(name);
  } catch {
    return undefined;
  }
}

/**
 * A `require` for jscodeshift's dependencies, which a strict package manager hides from the project.
 * @param {string} file
 */
function jscodeshiftRequire(file) {
  return createRequire(createRequire(file).resolve("jscodeshift"));
}

module.exports = { jscodeshiftRequire, locate };
