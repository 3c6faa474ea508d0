// Tells apart the runs of one test file under several of Jest's `projects`.
"use strict";

const { escapeRegExp } = require("./options.cjs");

/** @typedef {{roots?: string[], displayName?: string | {name: string}, regreenProject?: string}} Project */

/** @param {Project} one @param {Project} other */
function mayShareFiles(one, other) {
  const holds = (/** @type {Project} */ outer, /** @type {Project} */ inner) =>
    outer.roots?.some((root) => inner.roots?.some((path) => `${path}/`.startsWith(`${root}/`)));
  return one !== other && (holds(one, other) || holds(other, one));
}

/** @param {Project} project */
const nameOf = ({ displayName }) => (typeof displayName === "object" ? displayName.name : displayName);

/**
 * Labels each project that may share a file with another. The label is kept in the project's settings, which reach
 * both reporters and workers. Jest's own id would not do, since it depends on where the project is.
 * @template {Project} T @param {T[]} projects @returns {T[]}
 */
function labelled(projects) {
  return projects.map((project, index) => {
    const rivals = projects.filter((other) => mayShareFiles(project, other));
    if (rivals.length === 0) return project;
    const name = nameOf(project);
    const isUnique = name && !rivals.some((other) => nameOf(other) === name);
    return Object.freeze({ ...project, regreenProject: isUnique ? name : `${name || "project"} ${index + 1}` });
  });
}

/** @param {string[]} names Of a test's groups, and its own. @param {string | undefined} project Its label. */
function titleAndSelector(names, project) {
  const [title, selector] = [names.join(" > "), names.join(" ")];
  return project ? { title: `${title} [${project}]`, selector: `${selector}\t[${project}]` } : { title, selector };
}

/** Jest matches a test's name, which has no label. @param {string} selector */
const patternOf = (selector) =>
  [...new Set([selector, selector.replace(/\t\[[^\t]*\]$/, "")])].map(escapeRegExp).join("|");

/** Jest credits the events of single tests to its first project, whichever runs them. @param {any} Runtime */
function labelEvents({ prototype }) {
  const { requireInternalModule } = prototype;
  /** @this {{_config: Project}} @param {unknown[]} parameters */
  prototype.requireInternalModule = function (...parameters) {
    const loaded = requireInternalModule.apply(this, parameters);
    const { regreenProject } = this._config;
    if (!regreenProject || !loaded?.runAndTransformResultsToJestFormat) return loaded;
    /** @param {{sendMessageToJest?: (event: string, parameters: unknown[]) => void}} settings */
    const initialize = ({ sendMessageToJest: send, ...rest }) => {
      /** @param {string} event @param {[string, object]} parameters */
      const sendLabelled = (event, [path, test]) => send?.(event, [path, { ...test, regreenProject }]);
      return loaded.initialize({ ...rest, sendMessageToJest: send && sendLabelled });
    };
    return { ...loaded, initialize };
  };
}

module.exports = { labelEvents, labelled, patternOf, titleAndSelector };
