"use strict";

const Module = require("node:module");

/** @typedef {(name: string, loaded: any, from: string) => unknown} Interceptor */

/** They share one wrapper, since each wrapper takes a frame of an error's short stack. @type {Interceptor[]} */
const interceptors = [];

/** Lets `intercept` see what each call of require() gives, and return something else. @param {Interceptor} intercept */
function interceptRequire(intercept) {
  if (interceptors.push(intercept) > 1) return;
  const load = Module.prototype.require;
  /** @this {NodeJS.Module} @param {string} name */
  Module.prototype.require = function (name) {
    return interceptors.reduce((loaded, each) => each(name, loaded, this.filename) ?? loaded, load.call(this, name));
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
