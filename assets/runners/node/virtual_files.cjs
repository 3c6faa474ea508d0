// Serves texts in place of files, so that a runner can run many versions of a file while the tree stays as it is.
"use strict";

const fs = require("node:fs");
const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");

/** These see the disk, and not the virtual file. */
const DISK_FUNCTIONS = ["open", "readFile", "copyFile", "cp", "createReadStream", "writeFile", "appendFile", "rename"];

/** @type {Map<string, {text: string, time: Date}>} */
const files = new Map();
let serial = 0;

/** Since the last update: the files outside node_modules that were read or examined, and those used on the disk. */
const usage = { seen: new Set(), read: new Set(), onDisk: new Set() };

/** @param {unknown} path */
function absolute(path) {
  if (path instanceof URL && path.protocol === "file:") return fileURLToPath(path);
  if (typeof path !== "string") return "";
  return path.includes("/node_modules/") ? path : resolve(path);
}

/** @param {Set<string>} set @param {string} path */
const note = (set, path) => path && !path.includes("/node_modules/") && set.add(path);

/** @param {any} owner @param {string} name */
function watchDiskUse(owner, name) {
  const original = owner[name];
  if (!original) return;
  /** @this {unknown} @param {unknown[]} parameters */
  function watched(...parameters) {
    const path = absolute(parameters[0]);
    // readFileSync opens files through openSync.
    if (files.has(path) || name !== "openSync") note(usage.onDisk, path);
    return original.apply(this, parameters);
  }
  owner[name] = Object.defineProperties(watched, Object.getOwnPropertyDescriptors(original));
}

function install() {
  const { existsSync, readFileSync, realpathSync, statSync } = fs;
  /** A new file has no real path. @param {Function} original @returns {(path: string, options?: any) => string} */
  const forNewFiles = (original) => (path, options) =>
    files.has(path) && !existsSync(path) ? path : original(path, options);
  for (const name of DISK_FUNCTIONS) {
    watchDiskUse(fs, name);
    watchDiskUse(fs, `${name}Sync`);
    watchDiskUse(fs.promises, name);
  }
  Object.assign(fs, {
    /** @param {string} path */
    existsSync: (path) => files.has(path) || existsSync(path),
    realpathSync: Object.assign(forNewFiles(realpathSync), { native: forNewFiles(realpathSync.native) }),
    /** @param {string} path @param {any} [options] */
    readFileSync(path, options) {
      const file = absolute(path);
      note(usage.seen, file);
      note(usage.read, file);
      const text = files.get(file)?.text;
      if (text === undefined) return readFileSync(path, options);
      const encoding = typeof options === "string" ? options : options?.encoding;
      return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text);
    },
    // Jest keeps compiled files in memory by their time.
    /** @param {string} path @param {any} [options] */
    statSync(path, options) {
      const file = absolute(path);
      const virtual = files.get(file);
      const stats = statSync(virtual && !existsSync(path) ? __filename : path, options);
      if (stats?.isFile()) note(usage.seen, file);
      if (!virtual) return stats;
      return Object.defineProperties(stats, {
        mtime: { value: virtual.time },
        mtimeMs: { value: virtual.time.getTime() },
        size: { value: Buffer.byteLength(virtual.text) },
      });
    },
  });
}

/** A null text ends a file's replacement. @param {Record<string, string | null>} texts By absolute path. */
function update(texts) {
  for (const [path, text] of Object.entries(texts)) {
    if (text === null) files.delete(path);
    else files.set(path, { text, time: new Date(++serial * 1000) });
  }
  for (const paths of Object.values(usage)) paths.clear();
}

module.exports = { install, update, usage };
