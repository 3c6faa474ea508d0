// ts-jest's type checker keeps the last text that it saw of each file, and would check other files against a mutant.
"use strict";

const { readFileSync } = require("node:fs");
const { interceptRequire } = require("./require_hook.cjs");

/** @type {Set<any>} */
const compilers = new Set();
const patched = new WeakSet();

function attach() {
  interceptRequire((name, loaded) => {
    const prototype = String(name).endsWith("/ts-compiler") && loaded.TsCompiler?.prototype;
    const update = prototype?._updateMemoryCache;
    if (!update || patched.has(prototype)) return;
    patched.add(prototype);
    /** @param {unknown[]} parameters */
    prototype._updateMemoryCache = function (...parameters) {
      compilers.add(this);
      return update.apply(this, parameters);
    };
  });
}

/** @param {string} path A file that is no longer virtual. */
function reload(path) {
  for (const compiler of compilers) {
    if (compiler._isFileInCache(path)) compiler._updateMemoryCache(readFileSync(path, "utf8"), path);
  }
}

/** Their values are compiled into other files. @param {string} text */
const hasConstantEnums = (text) => /\bconst\s+enum\b/.test(text);

module.exports = { attach, hasConstantEnums, reload };
