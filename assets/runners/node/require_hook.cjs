"use strict";

const Module = require("node:module");

/**
 * Lets `intercept` see what each call of require() gives, and return something else.
 * @param {(name: string, loaded: any, from: string) => unknown} intercept
 */
function interceptRequire(intercept) {
  const load = Module.prototype.require;
  /** @this {NodeJS.Module} @param {string} name */
  Module.prototype.require = function (name) {
    const loaded = load.call(this, name);
    return intercept(name, loaded, this.filename) ?? loaded;
  };
}

/** Calls back once with the class that a package exports. @param {string} name @param {(type: any) => void} found */
function onClassLoaded(name, found) {
  const seen = new WeakSet();
  interceptRequire((required, loaded) => {
    if (required !== name && !String(required).endsWith(`/${name}/build/index.js`)) return;
    const type = loaded.default ?? loaded;
    if (typeof type !== "function" || seen.has(type)) return;
    seen.add(type);
    found(type);
  });
}

module.exports = { interceptRequire, onClassLoaded };
