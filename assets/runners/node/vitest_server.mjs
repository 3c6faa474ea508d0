// Keeps Vitest's main process warm, with the files that Vite has transformed. Each run still gets new workers, and has
// the edited files on the disk, so that it ends as a cold run would. regreen ends a run that takes too long.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { options } from "./options.cjs";
import { effects, watchEffects } from "./outside_effects.cjs";
import { Report } from "./report.cjs";
import { applyOptions, configsOf } from "./vitest_options.mjs";
import { answerRequests, readRequest } from "./warm_protocol.cjs";

/**
 * @typedef {import("vitest/node").Vitest} Vitest
 * @typedef {import("vitest/node").TestSpecification} TestFile
 * @typedef {[string, string | Buffer][]} Files
 */

/** Whether some of the project's code would stay loaded from run to run. @param {Vitest["config"]} config */
function keepsCode({ browser, isolate, pool, poolOptions, typecheck }) {
  const ofPool = { forks: poolOptions?.forks ?? {}, threads: poolOptions?.threads ?? {} }[String(pool)];
  const isolates = ofPool && (ofPool.isolate ?? isolate);
  return !isolates || browser?.enabled || typecheck?.enabled;
}

/** Vite 5 has a single graph, and later versions one for each environment. @param {Vitest["vite"]} vite */
function filesLoadedBy(vite) {
  const graphs = Object.values(vite.environments ?? { vite }).map(({ moduleGraph }) => moduleGraph);
  return [...vite.config.configFileDependencies, ...graphs.flatMap((graph) => [...graph.fileToModulesMap.keys()])];
}

class VitestServer {
  #vitest;
  #testFiles;
  #runFiles;
  /** The user's own filters, which apply where no tests are selected. */
  #namePatterns;
  /** What the settings and the global set-up import. @type {Set<string>} */
  #loadedAtStart = new Set();

  /** @param {Vitest} vitest @param {TestFile[]} testFiles @param {(files: TestFile[]) => Promise<unknown>} runFiles */
  constructor(vitest, testFiles, runFiles) {
    this.#vitest = vitest;
    this.#testFiles = testFiles;
    this.#runFiles = runFiles;
    this.#namePatterns = new Map(configsOf(vitest).map((config) => [config, config.testNamePattern]));
  }

  async start() {
    Report.current.close();
    const vitest = this.#vitest;
    if (!vitest.invalidateFile) return "Vitest is older than version 3";
    if (configsOf(vitest).some(keepsCode)) return "its settings keep code loaded between runs";
    watchEffects();
    await Reflect.get(vitest, "initializeGlobalSetup").call(vitest, this.#testFiles);
    if (effects.count > 0) return "its global set-up may have built or started the project's code";
    this.#loadedAtStart = new Set([
      ...Object.keys(createRequire(import.meta.url).cache),
      ...[vitest, ...vitest.projects].flatMap(({ vite }) => filesLoadedBy(vite)),
    ]);
    return "ready";
  }

  async answer() {
    const { files, selectionFile } = readRequest();
    const testFiles = this.#testFiles.filter(({ moduleId }) => options.selection?.has(moduleId) ?? true);
    if (testFiles.length === 0 || !files.every(([path]) => this.#canReplace(path))) return "unsupported";

    const report = new Report("vitest", Report.current.folder);
    for (const [config, pattern] of this.#namePatterns) {
      config.testNamePattern = pattern;
      applyOptions(config, selectionFile);
    }
    this.#vitest.state.filesMap.clear();
    process.exitCode = 0;
    /** @type {Files} */
    const originals = files.map(([path]) => [path, readFileSync(path)]);
    this.#write(files);
    await this.#runFiles(testFiles);
    this.#write(originals);
    report.close();
    return `exit ${process.exitCode}`;
  }

  /** @param {string} path */
  #canReplace(path) {
    return /\.([cm]?[jt]sx?|vue|svelte)$/.test(path) && existsSync(path) && !this.#loadedAtStart.has(path);
  }

  /** @param {Files} files */
  #write(files) {
    for (const [path, content] of files) {
      writeFileSync(path, content);
      this.#vitest.invalidateFile(path);
    }
  }
}

/** Takes over once Vitest has found its test files. @param {Vitest} vitest */
export function keepWarm(vitest) {
  const runFiles = Reflect.get(vitest, "runFiles").bind(vitest);
  Reflect.set(vitest, "runFiles", (/** @type {TestFile[]} */ testFiles) => {
    const server = new VitestServer(vitest, testFiles, runFiles);
    return answerRequests(
      () => server.start(),
      () => server.answer(),
    );
  });
}
