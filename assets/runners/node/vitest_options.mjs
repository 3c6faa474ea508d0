// Passes what regreen asks of a run on to Vitest and its workers.
import { escapeRegExp, namePattern, options } from "./options.cjs";
import { Report } from "./report.cjs";

/** @param {string} selector */
const patternOf = (selector) => ` ?${JSON.parse(selector).map(escapeRegExp).join("(?: > | )")}`;

/** @param {import("vitest/node").Vitest} vitest */
export const configsOf = (vitest) => [...new Set([vitest.config, ...vitest.projects.map(({ config }) => config)])];

/** @param {import("vitest/node").ResolvedConfig} config @param {string | undefined} selectionFile */
export function applyOptions(config, selectionFile = "") {
  const { selection, stopsAtFailure } = options;
  config.bail = stopsAtFailure ? 1 : 0;
  if (selection) config.testNamePattern = new RegExp(namePattern(selection, patternOf));
  config.env = { ...config.env, REGREEN_VITEST_REPORT: Report.current.file.path, REGREEN_SELECTION: selectionFile };
}
