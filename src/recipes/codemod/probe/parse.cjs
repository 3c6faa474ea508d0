// Parses a file with jscodeshift's copy of Babel.
"use strict";

const { jscodeshiftRequire } = require("./packages.cjs");

/** @param {string} codemod @param {string} path @param {string} text @param {object} [options] @returns {any} */
function parse(codemod, path, text, options) {
  const plugins = [/\.[cm]?tsx?$/.test(path) ? "typescript" : "flow", "decorators-legacy"];
  if (!/\.[cm]?ts$/.test(path)) plugins.push("jsx");
  return jscodeshiftRequire(codemod)("@babel/parser").parse(text, {
    sourceType: "unambiguous",
    allowReturnOutsideFunction: true,
    allowAwaitOutsideFunction: true,
    allowUndeclaredExports: true,
    attachComment: false,
    plugins,
    ...options,
  });
}

/**
 * JSX text as React reads it: lines are trimmed, and joined by a space.
 * @param {string} text
 */
const jsxText = (text) =>
  text.replace(/^[ \t\r\n]*\n[ \t]*|[ \t\r]*\n[ \t\r\n]*$/g, "").replace(/[ \t\r]*\n[ \t\r\n]*/g, " ");

/**
 * A comment's words, whatever its indentation.
 * @param {string} text
 */
const commentText = (text) => text.replace(/[\s*]+/g, " ").trim();

module.exports = { commentText, jsxText, parse };
