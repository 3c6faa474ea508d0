// The project's files and packages as its tools see them, with a change's texts in place of the files on disk.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const { basename, dirname, join, relative } = require("node:path");

/** @type {Map<string, {text: string, time: Date, isNew: boolean}>} */
const replaced = new Map();
const disk = { ...fs };
let serial = 0;

/** @param {Record<string, string>} texts By absolute path. They take the place of all earlier texts. */
function replaceFiles(texts) {
  for (const path of replaced.keys()) if (!(path in texts)) replaced.delete(path);
  for (const [path, text] of Object.entries(texts)) {
    // Tools keep parsed files by their time.
    if (replaced.get(path)?.text !== text)
      replaced.set(path, { text, time: new Date(++serial * 1000), isNew: !disk.existsSync(path) });
  }
}

/** The replaced files that are not on disk. */
const newFiles = () => [...replaced].filter(([, { isNew }]) => isNew).map(([path]) => path);

/** @param {Function} stat */
function statOfReplaced(stat) {
  return (/** @type {string} */ path, /** @type {any} */ options) => {
    const file = replaced.get(path);
    if (!file) return stat(path, options);
    return Object.defineProperties(stat(file.isNew ? __filename : path, options), {
      mtime: { value: file.time },
      mtimeMs: { value: file.time.getTime() },
      size: { value: Buffer.byteLength(file.text) },
    });
  };
}

/** @param {Function} realpath */
function realpathOfReplaced(realpath) {
  return (/** @type {string} */ path, /** @type {any} */ options) =>
    replaced.get(path)?.isNew ? path : realpath(path, options);
}

/** @param {string} name */
function fileEntry(name) {
  return { name, isFile: () => true, isDirectory: () => false, isSymbolicLink: () => false };
}

function install() {
  Object.assign(fs, {
    /** @param {string} path */
    existsSync: (path) => replaced.has(path) || disk.existsSync(path),
    /** @param {string} path @param {any} [options] */
    readFileSync(path, options) {
      const text = replaced.get(path)?.text;
      if (text === undefined) return disk.readFileSync(path, options);
      return (typeof options === "string" ? options : options?.encoding) ? text : Buffer.from(text);
    },
    /** @param {string} path @param {any} [options] */
    readdirSync(path, options) {
      const folder = String(path).replace(/\/$/, "");
      const names = newFiles().flatMap((file) => (dirname(file) === folder ? [basename(file)] : []));
      return [...disk.readdirSync(path, options), ...(options?.withFileTypes ? names.map(fileEntry) : names)];
    },
    statSync: statOfReplaced(disk.statSync),
    lstatSync: statOfReplaced(disk.lstatSync),
    realpathSync: Object.assign(realpathOfReplaced(disk.realpathSync), {
      native: realpathOfReplaced(disk.realpathSync.native),
    }),
  });
}

/** The folders from that of `file` up to `root`. @param {string} file @param {string} root */
function foldersAbove(file, root) {
  const folders = [];
  for (let folder = dirname(file); !relative(root, folder).startsWith(".."); folder = dirname(folder)) {
    folders.push(folder);
    if (folder === dirname(folder)) break;
  }
  return folders;
}

/** Empty if the folder has no readable package.json. @param {string} folder @returns {Record<string, any>} */
function manifestIn(folder) {
  try {
    return JSON.parse(fs.readFileSync(join(folder, "package.json"), "utf8")) ?? {};
  } catch {
    return {};
  }
}

/**
 * The package as `file` would load it, or undefined if it is not installed.
 * @param {string} file @param {string} name
 */
function packageFor(file, name) {
  const load = createRequire(file);
  try {
    load.resolve(name);
  } catch {
    return undefined;
  }
  return load(name);
}

module.exports = { foldersAbove, install, manifestIn, newFiles, packageFor, replaceFiles };
