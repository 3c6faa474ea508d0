// Checks types with TypeScript 7 or later, which is a native program without the compiler's JavaScript API. It reads
// only the disk, so it is run in a temporary tree of links to the project, in which some files have other texts.
"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const { tmpdir } = require("node:os");
const { dirname, join, relative, resolve } = require("node:path");

/** @typedef {{rule: string, message: string, line: number}} TypeProblem */

const DIAGNOSTIC = /^(?:(.+?)\((\d+),\d+\): )?error TS(\d+): (.*(?:\n +.*)*)/gm;

/** @param {any} ts The package's main export. */
const isNative = (ts) => typeof ts.createProgram !== "function";

class NativeCompiler {
  #top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "regreen-tsc-")));
  #program;

  /** @param {string} from A file from which TypeScript is found. */
  constructor(from) {
    const load = createRequire(from);
    const manifest = load.resolve("typescript/package.json");
    this.#program = join(dirname(manifest), load(manifest).bin.tsc);
  }

  /** @param {string} root @param {Record<string, string>} files By absolute path. */
  link(root, files) {
    const folders = new Set();
    for (const [path, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.#top + path), { recursive: true });
      fs.writeFileSync(this.#top + path, text);
      for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
    }
    for (const folder of [...folders].filter((path) => fs.existsSync(path))) {
      const names = relative(root, folder).startsWith("..") ? ["node_modules", "package.json"] : fs.readdirSync(folder);
      for (const path of names.map((name) => join(folder, name)))
        if (fs.existsSync(path) && !fs.existsSync(this.#top + path)) fs.symlinkSync(path, this.#top + path);
    }
  }

  close() {
    fs.rmSync(this.#top, { recursive: true, force: true });
  }

  /** @param {string} config @param {string[]} flags */
  #run(config, flags) {
    const command = [this.#program, "--project", this.#top + config, "--pretty", "false", ...flags];
    const ran = spawnSync(process.execPath, command, { cwd: this.#top, encoding: "utf8", maxBuffer: Infinity });
    if (ran.status === 0 || ran.stdout?.match(DIAGNOSTIC)) return ran.stdout.replaceAll(this.#top, "");
    const output = `${ran.stderr}${ran.stdout}`;
    throw (
      ran.error ?? new Error(output.match(/^\w*Error: .*/m)?.[0] ?? (output.trim() || "it ended without an answer"))
    );
  }

  /** @param {string} config @returns {{files: string[], references: string[], checks_js: boolean}} */
  settingsOf(config) {
    const text = this.#run(config, ["--showConfig"]);
    if (!text.startsWith("{")) throw new Error(text);
    const { files = [], references = [], compilerOptions } = JSON.parse(text);
    const absolute = (/** @type {string} */ path) => resolve(dirname(config), path);
    const configAt = (/** @type {{path: string}} */ { path }) =>
      absolute(path.endsWith(".json") ? path : join(path, "tsconfig.json"));
    return { files: files.map(absolute), references: references.map(configAt), checks_js: compilerOptions?.checkJs };
  }

  /** Throws if the compiler stopped before it checked types. @param {string} config @param {string} file */
  errorsIn(config, file) {
    const flags = ["--noEmit", "--incremental", "--tsBuildInfoFile", join(this.#top, "build.tsbuildinfo")];
    const all = [...this.#run(config, flags).matchAll(DIAGNOSTIC)].map(([text, path, line, code, message]) => ({
      text,
      path: path && resolve("/", path),
      code: Number(code),
      problem: /** @type {TypeProblem} */ ({ rule: `TS${code}`, message, line: Number(line) }),
    }));
    const own = all.filter(({ path }) => path === file);
    // An error in the settings, or in any file's syntax (TS1xxx), ends the run early.
    const hasChecked = all.some(({ path, code }) => path && !path.endsWith(".json") && code >= 2000);
    if (all.length > 0 && own.length === 0 && !hasChecked) throw new Error(all[0].text.replace(/^\S*\//, ""));
    return own.map(({ problem }) => problem);
  }
}

/**
 * @template Value
 * @param {{root: string, file: string, files: Record<string, string>}} project `files` replace those on disk.
 * @param {(compiler: NativeCompiler) => Value} work
 */
function withNativeCompiler({ root, file, files }, work) {
  const compiler = new NativeCompiler(file);
  try {
    compiler.link(root, files);
    return work(compiler);
  } finally {
    compiler.close();
  }
}

module.exports = { isNative, withNativeCompiler };
