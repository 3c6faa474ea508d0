// Lets texts stand in for files, so that Jest can run many versions of a file while the tree stays as it is.
"use strict";

const fs = require("node:fs");

/** @type {Map<string, {text: string, time: Date}>} */
const standIns = new Map();
/** @type {Set<string>} */
const loaded = new Set();
let serial = 0;

/** @param {unknown} path */
function lookUp(path) {
  if (typeof path !== "string") return undefined;
  if (/\.[cm]?[jt]sx?$/.test(path) && !path.includes("/node_modules/")) loaded.add(path);
  return standIns.get(path);
}

function install() {
  const { existsSync, readFileSync, statSync } = fs;
  Object.assign(fs, {
    /** @param {string} path */
    existsSync: (path) => standIns.has(path) || existsSync(path),
    /** @param {string} path @param {any} [options] */
    readFileSync(path, options) {
      const text = lookUp(path)?.text;
      if (text === undefined) return readFileSync(path, options);
      return typeof options === "string" || options?.encoding ? text : Buffer.from(text);
    },
    // Jest keeps compiled files in memory by their time.
    /** @param {string} path @param {any} [options] */
    statSync(path, options) {
      const time = standIns.get(path)?.time;
      if (!time) {
        const stats = statSync(path, options);
        if (stats?.isFile()) lookUp(path);
        return stats;
      }
      lookUp(path);
      const stats = statSync(existsSync(path) ? path : __filename, options);
      return Object.defineProperties(stats, { mtime: { value: time }, mtimeMs: { value: time.getTime() } });
    },
  });
}

/** A file whose text is null is itself again. @param {Record<string, string | null>} files */
function update(files) {
  for (const [path, text] of Object.entries(files)) {
    if (text === null) standIns.delete(path);
    else standIns.set(path, { text, time: new Date(++serial * 1000) });
  }
  loaded.clear();
}

/** The project's own scripts that were read since the last update. */
const takeLoaded = () => [...loaded];

module.exports = { install, takeLoaded, update };
